package io.redoubt.client.error;

/** The cluster asked for a password while connecting, and got none or a wrong one. */
public final class WrongPasswordException extends RedoubtException {
  private static final long serialVersionUID = 1;

  public WrongPasswordException(String message) {
    super(message, null);
  }
}
