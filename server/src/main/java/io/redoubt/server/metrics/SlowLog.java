package io.redoubt.server.metrics;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.base.Ascii;
import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.Command;
import io.redoubt.server.command.Flag;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** The newest of a node's slow commands, shortened and without secrets. Any thread may call it. */
public final class SlowLog {
  public static final long DEFAULT_THRESHOLD_MICROS = 10_000;
  public static final int DEFAULT_LENGTH = 128;

  /** An entry takes up to 7 KB. */
  public static final int MAX_LENGTH = 10_000;

  private static final long EXACT_BELOW_NANOS = MILLISECONDS.toNanos(1);
  private static final int MAX_PARTS = 32;
  private static final int MAX_PART_BYTES = 128;
  private static final Reply REDACTED = Reply.text("(redacted)");
  private static final List<String> SECRET_WORDS = List.of("pass", "secret", "auth");

  private final Deque<Reply> newestFirst = new ArrayDeque<>();
  private volatile long thresholdNanos = MICROSECONDS.toNanos(DEFAULT_THRESHOLD_MICROS);
  private long maxLength = DEFAULT_LENGTH;
  private long nextId;

  /** A negative threshold turns the log off. */
  public synchronized void configure(long thresholdMicros, long length) {
    thresholdNanos = thresholdMicros < 0 ? Long.MAX_VALUE : MICROSECONDS.toNanos(thresholdMicros);
    maxLength = length;
    trim();
  }

  public boolean isSlow(long nanos) {
    return nanos >= thresholdNanos;
  }

  /** Whether the threshold is so low that even fast commands must each be timed and logged. */
  public boolean isExact() {
    return thresholdNanos < EXACT_BELOW_NANOS;
  }

  /**
   * Whether to log a slow command that was answered together with one that is logged. Under load
   * whole pipelines are slow, and their fast commands have only waited.
   */
  public boolean wantsAlso(Command command) {
    return isExact() || !command.is(Flag.FAST);
  }

  public void add(Args args, long nanos, String clientAddress, String clientName) {
    Reply command = shorten(args);
    synchronized (this) {
      newestFirst.addFirst(
          Reply.array(
              Reply.of(nextId++),
              Reply.of(MILLISECONDS.toSeconds(System.currentTimeMillis())),
              Reply.of(NANOSECONDS.toMicros(nanos)),
              command,
              Reply.text(clientAddress),
              Reply.text(clientName)));
      trim();
    }
  }

  /** Entries as SLOWLOG GET gives them. */
  public synchronized List<Reply> newest(long count) {
    return newestFirst.stream().limit(count).toList();
  }

  public synchronized int length() {
    return newestFirst.size();
  }

  /** How many entries there have ever been. */
  public synchronized long added() {
    return nextId;
  }

  public synchronized void clear() {
    newestFirst.clear();
  }

  private void trim() {
    while (newestFirst.size() > maxLength) {
      newestFirst.removeLast();
    }
  }

  private static Reply shorten(Args args) {
    int shown = args.size() > MAX_PARTS ? MAX_PARTS - 1 : args.size();
    List<Reply> parts = new ArrayList<>();
    for (int i = 0; i < shown; i++) {
      parts.add(isSecret(args, i) ? REDACTED : Reply.bulk(shorten(args.get(i))));
    }
    if (shown < args.size()) {
      parts.add(Reply.text("... (" + (args.size() - shown) + " more arguments)"));
    }
    return Reply.array(parts);
  }

  /** Always a copy, since a view would keep a whole request alive. */
  private static Bytes shorten(Bytes part) {
    int extra = part.length() - MAX_PART_BYTES;
    return extra <= 0
        ? part.copy()
        : Bytes.join(
            List.of(part.slice(0, MAX_PART_BYTES), Bytes.utf8("... (" + extra + " more bytes)")));
  }

  private static boolean isSecret(Args args, int index) {
    Bytes name = args.get(0);
    if (name.is("hello")) {
      return index > 1 && (args.get(index - 1).is("auth") || args.get(index - 2).is("auth"));
    }
    if (name.is("config") && index > 2 && args.get(1).is("set")) {
      String setting = Ascii.toLowerCase(shorten(args.get(index - 1)).latin1());
      return index % 2 == 1 && SECRET_WORDS.stream().anyMatch(setting::contains);
    }
    return name.is("auth") && index > 0;
  }
}
