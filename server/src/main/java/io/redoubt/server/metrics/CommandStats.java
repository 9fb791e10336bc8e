package io.redoubt.server.metrics;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Maps;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

/** Calls by command and errors by code, as INFO lists them. Any thread may add to it. */
public final class CommandStats {
  /** Scripts can make up codes, so further ones count only toward the total. */
  private static final int MAX_CODES = 128;

  private static final int MAX_CODE_LENGTH = 32;
  private static final CharMatcher UNFIT_FOR_INFO =
      CharMatcher.inRange('!', '~').negate().or(CharMatcher.anyOf(":#"));

  private final Map<String, Counters> commands = new ConcurrentHashMap<>();
  private final Map<String, LongAdder> codes = new ConcurrentHashMap<>();
  private final LongAdder errors = new LongAdder();

  /** One command's figures. */
  public static final class Counters {
    public final LongAdder calls = new LongAdder();

    /** Refused before they started, and so not among the calls. */
    public final LongAdder rejected = new LongAdder();

    public final LongAdder failed = new LongAdder();
    private final LongAdder timed = new LongAdder();
    private final LongAdder timedNanos = new LongAdder();

    /** Not every call is timed. Those that are stand for the rest. */
    public void took(long nanos) {
      timed.increment();
      timedNanos.add(nanos);
    }

    public double microsPerCall() {
      return timedNanos.sum() / 1e3 / Math.max(1, timed.sum());
    }
  }

  /** {@code name} is one from the command table, which bounds their number. */
  public Counters of(String name) {
    return commands.computeIfAbsent(name, unused -> new Counters());
  }

  /** Counts an error by its first word. */
  public void error(String line) {
    errors.increment();
    int end = line.indexOf(' ');
    String code =
        end <= 0 || end > MAX_CODE_LENGTH
            ? "ERR"
            : UNFIT_FOR_INFO.replaceFrom(line.substring(0, end), '_');
    if (codes.size() < MAX_CODES || codes.containsKey(code)) {
      codes.computeIfAbsent(code, unused -> new LongAdder()).increment();
    }
  }

  public SortedMap<String, Counters> byCommand() {
    return new TreeMap<>(
        Maps.filterValues(commands, each -> each.calls.sum() + each.rejected.sum() > 0));
  }

  public SortedMap<String, Long> errorsByCode() {
    return new TreeMap<>(Maps.transformValues(codes, LongAdder::sum));
  }

  public long errors() {
    return errors.sum();
  }

  /** Connections hold on to their last command's counters, so those are zeroed in place. */
  public void reset() {
    commands.values().stream()
        .flatMap(c -> Stream.of(c.calls, c.rejected, c.failed, c.timed, c.timedNanos))
        .forEach(LongAdder::reset);
    codes.clear();
    errors.reset();
  }
}
