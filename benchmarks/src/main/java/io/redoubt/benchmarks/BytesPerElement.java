package io.redoubt.benchmarks;

import io.redoubt.benchmarks.Row.Unit;
import java.nio.file.Path;
import java.util.stream.IntStream;

/**
 * What a million elements add to the memory of a new, lone server: our live heap, beside the
 * smaller {@code used_memory} of Redis and Valkey. It hardly varies, so there is one round.
 */
record BytesPerElement(Shape shape) implements Row.Trial {
  static final int ELEMENTS = 1_000_000;

  @Override
  public Row.Result run(Row row, Method method, Stage stage) {
    Tools tools = stage.clear();
    Path redisProgram = tools.redis("redis-server");
    Path valkeyProgram = tools.valkey();
    Sample redis = measure(row, "Redis", RedisNodes.plain(redisProgram));
    Sample valkey = measure(row, "Valkey", RedisNodes.plain(valkeyProgram));
    Sample ours = measure(row, "Redoubt", RedoubtNodes.lone(tools));
    return new Row.Result(ours, new Row.Peer("Redis", redis), new Row.Peer("Valkey", valkey));
  }

  private Sample measure(Row row, String name, Deployment.OverResp server) {
    try (server) {
      long empty = server.liveBytes();
      server.send(IntStream.range(0, ELEMENTS).mapToObj(shape::add));
      double bytes = (double) (server.liveBytes() - empty) / ELEMENTS;
      System.err.printf("%s, %s: %s%n", row.name(), name, Unit.BYTES.show(bytes));
      return new Sample(bytes, "");
    }
  }
}
