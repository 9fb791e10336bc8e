package io.redoubt.server.keyspace;

/**
 * A value of {@code notify-keyspace-events}: which events are published, and on which channels.
 *
 * @param bits one for each letter, in an order that is part of the log's format
 */
public record EventFilter(int bits) {
  public static final EventFilter NONE = new EventFilter(0);

  /** What the letter A stands for. */
  private static final String ALL = "g$lshzxetd";

  private static final String LETTERS = ALL + "nKEm";

  /** Throws {@link IllegalArgumentException} with Redis's reason. */
  public static EventFilter parse(String setting) {
    int bits = 0;
    for (char letter : setting.replace("A", ALL).toCharArray()) {
      if (LETTERS.indexOf(letter) < 0) {
        throw new IllegalArgumentException("Invalid event class character. Use 'Ag$lshzxeKEtmdn'.");
      }
      bits |= 1 << LETTERS.indexOf(letter);
    }
    return new EventFilter(bits);
  }

  /** As CONFIG GET spells it. */
  public String setting() {
    StringBuilder letters = new StringBuilder();
    LETTERS.chars().filter(this::has).forEach(letters::appendCodePoint);
    return letters.toString().replace(ALL, "A");
  }

  boolean has(int letter) {
    return (bits & (1 << LETTERS.indexOf(letter))) != 0;
  }
}
