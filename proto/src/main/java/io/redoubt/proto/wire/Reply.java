package io.redoubt.proto.wire;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a command answers, in the shapes of RESP3. Replies never change.
 *
 * <p>The text of a status or an error has one character for each byte; see {@link Bytes#latin1}.
 */
public sealed interface Reply {
  Reply OK = new Status("OK");
  Reply ZERO = new Int(0);
  Reply ONE = new Int(1);
  Reply NIL = Nil.BULK;
  Reply EMPTY_ARRAY = new Aggregate(Shape.ARRAY, List.of());

  /** What a reply is taken to cost in memory, apart from its text. */
  int OVERHEAD_BYTES = 48;

  static Reply of(long number) {
    return new Int(number);
  }

  static Reply of(boolean truth) {
    return truth ? ONE : ZERO;
  }

  static Reply bulk(@Nullable Bytes bytes) {
    return bytes == null ? NIL : new Bulk(bytes);
  }

  static Reply text(String text) {
    return new Bulk(Bytes.utf8(text));
  }

  static Reply array(List<Reply> items) {
    return new Aggregate(Shape.ARRAY, items);
  }

  static Reply array(Reply... items) {
    return array(List.of(items));
  }

  static Reply set(List<Reply> members) {
    return new Aggregate(Shape.SET, members);
  }

  static Reply map(List<Reply> keysAndValues) {
    return new Aggregate(Shape.MAP, keysAndValues);
  }

  /** For ZRANGE WITHSCORES and the like, whose items alternate. */
  static Reply pairs(List<Reply> items) {
    return new Aggregate(Shape.PAIRS, items);
  }

  /** Roughly the bytes that a reply holds. Replicas agree on the figure. */
  static long weigh(Reply reply) {
    long weight = OVERHEAD_BYTES;
    if (reply instanceof Bulk bulk) {
      weight += bulk.bytes().length();
    } else if (reply instanceof Verbatim verbatim) {
      weight += verbatim.bytes().length();
    } else if (reply instanceof Status status) {
      weight += status.text().length();
    } else if (reply instanceof Refusal refusal) {
      weight += refusal.text().length();
    } else if (reply instanceof Aggregate aggregate) {
      for (Reply item : aggregate.items()) {
        weight += weigh(item);
      }
    }
    return weight;
  }

  /** A short word of success. */
  record Status(String text) implements Reply {}

  /** The command was refused. The text starts with a code such as ERR or WRONGTYPE. */
  record Refusal(String text) implements Reply {}

  /** A signed 64-bit number. */
  record Int(long value) implements Reply {}

  /** A floating-point number as Redis prints it. RESP2 sends it as a bulk string. */
  record Real(Bytes text) implements Reply {}

  /** A binary string. */
  record Bulk(Bytes bytes) implements Reply {}

  /** Text for people to read, such as INFO. RESP2 sends it as a bulk string. */
  record Verbatim(Bytes bytes) implements Reply {}

  /** No value. RESP2 has two ways to say so. */
  enum Nil implements Reply {
    BULK,
    ARRAY
  }

  /** How the items of an {@link Aggregate} belong together. RESP2 sends each as an array. */
  enum Shape {
    ARRAY,
    SET,
    /** Keys and values alternate. */
    MAP,
    /** Items alternate, and RESP3 sends each two as an array of their own. */
    PAIRS
  }

  /** Several replies in one. */
  record Aggregate(Shape shape, List<Reply> items) implements Reply {}

  /**
   * The command waits in its group, and its real reply comes in a letter. Only origins see this.
   *
   * @param millis how long the origin should let it wait
   */
  record Parked(long ticket, long millis) implements Reply {
    public static final long FOR_EVER = Long.MAX_VALUE;
  }

  /** Arrays that RESP3 sends as pushes, one after another. Only RESP connections see this. */
  record Pushes(List<List<Reply>> each) implements Reply {}

  /** The cluster, not the command, failed. No command can forge one of these. */
  record Failure(Code code, String detail) implements Reply {
    /** The error as RESP clients see it. */
    public String text() {
      return code + " " + detail;
    }
  }

  /** What a {@link Failure} says about the command's effect. */
  enum Code {
    /** Not applied: no leader answered in time. */
    CLUSTERDOWN,
    /** Not applied: the group handed the command back. Lanes send it again until its deadline. */
    TRYAGAIN,
    /** It may or may not take effect. */
    UNCERTAIN
  }
}
