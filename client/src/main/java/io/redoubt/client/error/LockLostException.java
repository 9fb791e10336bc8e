package io.redoubt.client.error;

/** The lock is no longer held. If a fenced command throws this, it had no effect. */
public final class LockLostException extends RedoubtException {
  private static final long serialVersionUID = 1;

  public LockLostException(String message) {
    super(message, null);
  }
}
