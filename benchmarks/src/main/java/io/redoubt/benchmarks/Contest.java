package io.redoubt.benchmarks;

import io.redoubt.benchmarks.Row.Side;
import java.util.List;

/** A trial in which Redoubt and its peers take turns under load. */
record Contest(Side<?> ours, List<Side<?>> peers, Method.Pace pace) implements Row.Trial {
  Contest(Side<?> ours, Side<?> peer) {
    this(ours, List.of(peer), Method.Pace.FULL);
  }

  @Override
  public Row.Result run(Row row, Method method, Stage stage) {
    return method.compare(row, this, stage);
  }
}
