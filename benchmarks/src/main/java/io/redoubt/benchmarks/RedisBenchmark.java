package io.redoubt.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import io.redoubt.it.harness.Child;
import io.redoubt.it.harness.Ports;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** Load from {@code redis-benchmark}, which fails at the first error reply. */
final class RedisBenchmark implements Load {
  private static final int LEAST_BURSTS = 5;

  /** Bounds the memory of a collection that grows or is stocked for each request. */
  private static final int MAX_RENEWED_REQUESTS = 1_000_000;

  private final Path program;
  private final Deployment.OverResp system;
  private final Exercise exercise;
  private final int connections;
  private final int pipeline;

  /** The program takes a count and no time, so the last rate sizes the next round. */
  private double lastRate;

  RedisBenchmark(
      Tools tools, Deployment.OverResp system, Exercise exercise, int connections, int pipeline) {
    this.program = tools.redis("redis-benchmark");
    this.system = system;
    this.exercise = exercise;
    this.connections = connections;
    this.pipeline = pipeline;
    if (exercise == Exercise.SET || exercise == Exercise.GET) {
      system.fill();
    }
    prepare(Duration.ZERO);
    run(Duration.ZERO);
  }

  @Override
  public void prepare(Duration duration) {
    exercise
        .renewedKey()
        .ifPresent(
            key -> {
              system.call("DEL", key);
              system.send(exercise.stock(key, requestsFor(duration)));
            });
  }

  @Override
  public Sample run(Duration duration) {
    Sample sample = send(requestsFor(duration));
    exercise
        .renewedKey()
        .ifPresent(
            key ->
                checkState(
                    system.call("EXISTS", key).asLong() == 1, "%s ran out of elements", exercise));
    lastRate = sample.figure();
    return sample;
  }

  @Override
  public void close() {
    system.call("FLUSHALL");
  }

  private int requestsFor(Duration duration) {
    int least = Math.max(1000, LEAST_BURSTS * connections * pipeline);
    int most = exercise.renewedKey().isPresent() ? MAX_RENEWED_REQUESTS : Integer.MAX_VALUE;
    return Ints.constrainToRange((int) (lastRate * duration.toMillis() / 1000), least, most);
  }

  private Sample send(int requests) {
    String options =
        "-h %s -p %d -c %d -P %d -n %d -r %d -d %d --csv"
            .formatted(
                Ports.HOST,
                system.respPort(),
                connections,
                pipeline,
                requests,
                Data.KEYS.size(),
                Data.VALUE.length());
    List<String> command = new ArrayList<>(List.of(program.toString()));
    Splitter.on(' ').split(options).forEach(command::add);
    command.addAll(exercise.arguments());
    return parse(Child.run(command.toArray(String[]::new)));
  }

  /** An LRANGE test first reports the pushes that fill its list, so the last line counts. */
  private static Sample parse(String output) {
    List<List<String>> table =
        output
            .lines()
            .filter(line -> line.startsWith("\""))
            .map(line -> Splitter.on("\",\"").splitToList(line.substring(1, line.length() - 1)))
            .toList();
    ToDoubleFunction<String> column =
        name -> Double.parseDouble(table.get(table.size() - 1).get(table.get(0).indexOf(name)));
    return new Sample(
        column.applyAsDouble("rps"),
        new Sample.Latency(
            column.applyAsDouble("p50_latency_ms"), column.applyAsDouble("p99_latency_ms")),
        0);
  }
}
