package io.redoubt.benchmarks;

import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One comparison.
 *
 * @param name picks the row on the command line
 * @param target null if the row only informs
 */
record Row(String name, String work, Unit unit, Trial trial, @Nullable Target target) {
  Row(String name, String work, Unit unit, Trial trial, double floor, double goal) {
    this(name, work, unit, trial, new Target(floor, goal));
  }

  /** Bounds on what {@link Unit#compare} gives beside the best peer. */
  record Target(double floor, double goal) {}

  /** How a row gets its figures. */
  interface Trial {
    Result run(Row row, Method method, Stage stage);
  }

  /**
   * Every round of one row.
   *
   * @param peers empty if Redoubt ran alone
   * @param idleCores the most that the other sides used during a round of one
   */
  record Result(List<Sample> ours, List<Peer> peers, double idleCores) {
    Result(Sample ours, Peer... peers) {
      this(List.of(ours), List.of(peers), 0);
    }
  }

  record Peer(String name, List<Sample> samples) {
    Peer(String name, Sample only) {
      this(name, List.of(only));
    }
  }

  enum Unit {
    PER_SECOND("%,.0f/s", true),
    MILLISECONDS("%,.0f ms", false),
    BYTES("%,.1f bytes", false),
    PERCENT("%.1f%%", true);

    private final String pattern;
    final boolean moreIsBetter;

    Unit(String pattern, boolean moreIsBetter) {
      this.pattern = pattern;
      this.moreIsBetter = moreIsBetter;
    }

    String show(double figure) {
      return String.format(Locale.ROOT, pattern, figure);
    }

    /** The ratio, or for percentages the difference in points. */
    double compare(double ours, double peer) {
      return this == PERCENT ? ours - peer : ours / peer;
    }

    String showComparison(double comparison) {
      return String.format(Locale.ROOT, this == PERCENT ? "%+.1f points" : "%.2f", comparison);
    }
  }

  /** How to start a system. Rows that follow each other share a running one. */
  record Setup<D extends Deployment>(String name, Class<D> type, Function<Tools, D> start) {
    Side<D> under(BiFunction<? super D, Tools, Load> load) {
      return new Side<>(this, load);
    }
  }

  /** A system, and the work that it is given. */
  record Side<D extends Deployment>(Setup<D> setup, BiFunction<? super D, Tools, Load> load) {}
}
