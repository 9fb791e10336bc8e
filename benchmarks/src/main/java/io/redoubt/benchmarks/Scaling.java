package io.redoubt.benchmarks;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.redoubt.proto.wire.Reply;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Times each {@link Operation} with JMH on a small and a large collection, and prints a Markdown
 * table. JMH does not fork, since each fork would have to build ten million elements again.
 */
@State(Scope.Thread)
public class Scaling {
  private static final int SMALL = 1000;
  private static final int LARGE = 10_000_000;
  private static final TimeValue ITERATION = TimeValue.milliseconds(200);
  private static final int WARM_UP_ITERATIONS = 3;
  private static final int ITERATIONS = 5;

  /** The collections of the present type, by size. They outlive JMH's instances of this class. */
  private static final Map<Integer, Specimen> BUILT = new HashMap<>();

  @Param public Operation operation = Operation.LEFT_END;

  @Param({"" + SMALL, "" + LARGE})
  public int size;

  private @Nullable Specimen specimen;

  @Setup
  public void build() {
    BUILT.values().removeIf(built -> built.type != operation.type);
    specimen = BUILT.computeIfAbsent(size, absent -> new Specimen(operation.type, size));
  }

  @Benchmark
  public Reply run() {
    return operation.runOn(requireNonNull(specimen));
  }

  @TearDown
  public void check() {
    requireNonNull(specimen).checkSize();
  }

  public static void main(String[] args) throws RunnerException {
    System.out.printf(
        Locale.ROOT, "| Operation | %,d elements | %,d elements | Ratio |%n", SMALL, LARGE);
    System.out.println("|---|---|---|---|");
    for (Operation operation : Operation.values()) {
      // The large one goes first, so that building it has warmed the code for both.
      double large = nanos(operation, LARGE);
      double small = nanos(operation, SMALL);
      System.out.printf(
          Locale.ROOT,
          "| %s | %,.0f ns | %,.0f ns | **%.1f** |%n",
          operation.work,
          small,
          large,
          large / small);
    }
  }

  /** The median iteration's time for one operation. */
  private static double nanos(Operation operation, int size) throws RunnerException {
    Options options =
        new OptionsBuilder()
            .include(Scaling.class.getName())
            .param("operation", operation.name())
            .param("size", "" + size)
            .forks(0)
            .mode(Mode.AverageTime)
            .timeUnit(NANOSECONDS)
            .warmupIterations(WARM_UP_ITERATIONS)
            .warmupTime(ITERATION)
            .measurementIterations(ITERATIONS)
            .measurementTime(ITERATION)
            .shouldFailOnError(true)
            .verbosity(VerboseMode.SILENT)
            .build();
    return new Runner(options).runSingle().getPrimaryResult().getStatistics().getPercentile(50);
  }
}
