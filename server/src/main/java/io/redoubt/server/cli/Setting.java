package io.redoubt.server.cli;

/**
 * An option's value from outside the command line.
 *
 * @param name the option's name without its leading dashes
 * @param source where the user can find it, for error messages
 */
record Setting(String name, String value, String source) {
  /** Leaves out the value, which may be a secret. */
  @Override
  public String toString() {
    return source;
  }
}
