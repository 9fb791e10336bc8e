package io.redoubt.client.error;

/**
 * A lock was not acquired, whether or not it is free: the cluster did not answer, the thread was
 * interrupted, or the client was closed. A grant that is still under way is given back.
 */
public final class LockUnavailableException extends RedoubtException {
  private static final long serialVersionUID = 1;

  public LockUnavailableException(String reason) {
    super("The lock was not acquired, and it is safe to ask again. " + reason + ".", null);
  }
}
