package io.redoubt.client.error;

import java.time.Duration;

/** Others had the lock for the whole wait. */
public final class LockTimeoutException extends RedoubtException {
  private static final long serialVersionUID = 1;

  public LockTimeoutException(String lock, Duration wait) {
    super(lock + " was still taken after a wait of " + wait, null);
  }
}
