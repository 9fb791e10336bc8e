package io.redoubt.client.error;

/** The cluster answered with an error. The message is its text, in Redis's words. */
public final class CommandRefusedException extends RedoubtException {
  private static final long serialVersionUID = 1;

  private final String code;

  public CommandRefusedException(String text) {
    super(text, null);
    this.code = text.split(" ", 2)[0];
  }

  /** The error's first word, such as {@code ERR}, {@code WRONGTYPE} or {@code OOM}. */
  public String code() {
    return code;
  }
}
