package io.redoubt.client.error;

/** The command got no reply, had no effect, and never will. It is safe to send again. */
public final class NotAppliedException extends RedoubtException {
  private static final long serialVersionUID = 1;

  public NotAppliedException(String command, String reason) {
    super(command + " had no effect, so it is safe to repeat. " + reason + ".", null);
  }
}
