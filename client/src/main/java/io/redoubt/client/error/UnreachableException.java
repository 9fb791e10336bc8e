package io.redoubt.client.error;

/** No seed address answered while connecting. */
public final class UnreachableException extends RedoubtException {
  private static final long serialVersionUID = 1;

  public UnreachableException(String message, Throwable cause) {
    super(message, cause);
  }
}
