package io.redoubt.benchmarks;

import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * One comparison. The floor and the goal are ratios of our figure to the peer's.
 *
 * @param name picks the row on the command line
 */
record Row(
    String name, String work, Unit unit, Side<?> ours, Side<?> peer, double floor, double goal) {

  enum Unit {
    PER_SECOND("/s", true),
    MILLISECONDS(" ms", false);

    private final String suffix;
    final boolean moreIsBetter;

    Unit(String suffix, boolean moreIsBetter) {
      this.suffix = suffix;
      this.moreIsBetter = moreIsBetter;
    }

    String show(double figure) {
      return String.format(Locale.ROOT, "%,.0f%s", figure, suffix);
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
