package io.redoubt.benchmarks;

import com.google.common.base.Splitter;
import io.redoubt.it.harness.Child;
import io.redoubt.it.harness.Ports;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** Load from {@code redis-benchmark}, which fails at the first error reply. */
final class RedisBenchmark implements Load {
  private static final int TRIAL_BURSTS = 20;

  private final Path program;
  private final Deployment.OverResp system;
  private final Access access;
  private final int connections;
  private final int pipeline;

  /** The program takes a count and no time, so the last rate sizes the next round. */
  private double lastRate;

  RedisBenchmark(
      Tools tools, Deployment.OverResp system, Access access, int connections, int pipeline) {
    this.program = tools.redis("redis-benchmark");
    this.system = system;
    this.access = access;
    this.connections = connections;
    this.pipeline = pipeline;
    system.fill();
    lastRate = send(0).figure();
  }

  @Override
  public Sample run(Duration duration) {
    Sample sample = send((long) (lastRate * duration.toMillis() / 1000));
    lastRate = sample.figure();
    return sample;
  }

  private Sample send(long requests) {
    long least = Math.max(1000, (long) TRIAL_BURSTS * connections * pipeline);
    String options =
        "-h %s -p %d -t %s -c %d -P %d -n %d -r %d -d %d --csv"
            .formatted(
                Ports.HOST,
                system.respPort(),
                access,
                connections,
                pipeline,
                Math.max(least, requests),
                Data.KEYS.size(),
                Data.VALUE.length());
    List<String> command = new ArrayList<>(List.of(program.toString()));
    Splitter.on(' ').split(options).forEach(command::add);
    return parse(Child.run(command.toArray(String[]::new)));
  }

  private static Sample parse(String output) {
    List<List<String>> table =
        output
            .lines()
            .filter(line -> line.startsWith("\""))
            .map(line -> Splitter.on(',').splitToList(line.replace("\"", "")))
            .toList();
    ToDoubleFunction<String> column =
        name -> Double.parseDouble(table.get(1).get(table.get(0).indexOf(name)));
    return new Sample(
        column.applyAsDouble("rps"),
        new Sample.Latency(
            column.applyAsDouble("p50_latency_ms"), column.applyAsDouble("p99_latency_ms")),
        0);
  }
}
