package io.redoubt.server.transfer;

/** A backup, restore or import cannot go on. The message is one line for the operator. */
public final class TransferException extends RuntimeException {
  private static final long serialVersionUID = 1;

  TransferException(String message) {
    super(message);
  }

  TransferException(String message, Throwable cause) {
    super(message, cause);
  }
}
