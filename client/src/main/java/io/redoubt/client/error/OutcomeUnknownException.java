package io.redoubt.client.error;

/** A write got no reply. It took effect once or not at all, or may still do so. */
public final class OutcomeUnknownException extends RedoubtException {
  private static final long serialVersionUID = 1;

  public OutcomeUnknownException(String command, String reason) {
    super(
        command
            + " may have taken effect, so repeat it only if applying it twice is safe. "
            + reason
            + ".",
        null);
  }
}
