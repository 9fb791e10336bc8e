package io.redoubt.it.lock;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import java.util.List;

/**
 * One grant of a lock, as its client saw it. Times are {@link System#nanoTime}, which all processes
 * of a machine share.
 *
 * @param asked when the client began to acquire
 * @param from when it had the handle
 * @param until just before {@code isHeld()} was last true; less than {@code from} if it never was
 * @param wrote what the client tried to set the lock's counter to: one more than it had read
 */
record Hold(
    String client,
    String lock,
    long token,
    long asked,
    long from,
    long until,
    long wrote,
    Write write) {
  private static final String MARK = "hold ";

  enum Write {
    ACKNOWLEDGED,
    /** The store said that the lock was lost. */
    REFUSED,
    /** It was never sent, or the store said that it was not applied. */
    NOT_APPLIED,
    UNKNOWN
  }

  boolean wasValid() {
    return until >= from;
  }

  String toLine() {
    return MARK + Joiner.on(' ').join(client, lock, token, asked, from, until, wrote, write);
  }

  /** Skips other lines, and a last one that is still being written. */
  static List<Hold> parseAll(String output) {
    return output
        .substring(0, output.lastIndexOf('\n') + 1)
        .lines()
        .filter(line -> line.startsWith(MARK))
        .map(line -> parse(Splitter.on(' ').splitToList(line.substring(MARK.length()))))
        .toList();
  }

  private static Hold parse(List<String> words) {
    long[] n = words.subList(2, 7).stream().mapToLong(Long::parseLong).toArray();
    return new Hold(
        words.get(0), words.get(1), n[0], n[1], n[2], n[3], n[4], Write.valueOf(words.get(7)));
  }
}
