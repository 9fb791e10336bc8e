package io.redoubt.benchmarks;

import io.redoubt.it.harness.Child;
import io.redoubt.it.harness.Poll;
import io.redoubt.it.harness.Ports;
import io.redoubt.it.harness.RedisServer;
import io.redoubt.it.harness.RespClient;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A Redis primary, and perhaps replicas. */
final class RedisNodes implements Deployment.OverResp {
  private static final int REPLICAS = 2;
  private static final Duration RESIZE_PAUSE = Duration.ofSeconds(1);

  /** The primary comes first. */
  private final List<RedisServer> servers;

  private RedisNodes(List<RedisServer> servers) {
    this.servers = servers;
  }

  /** One process that keeps nothing on disk. */
  static RedisNodes plain(Tools tools) {
    return plain(tools.redis("redis-server"));
  }

  static RedisNodes plain(Path program) {
    return new RedisNodes(List.of(RedisServer.start(program)));
  }

  /** All three sync each write to disk, though the primary does not wait for the replicas. */
  static RedisNodes durable(Tools tools) {
    Path program = tools.redis("redis-server");
    RedisServer primary = startDurable(program, "--repl-diskless-sync-delay", "0");
    List<RedisServer> servers = new ArrayList<>(List.of(primary));
    for (int i = 0; i < REPLICAS; i++) {
      servers.add(startDurable(program, "--replicaof", Ports.HOST, "" + primary.port()));
    }
    try (RespClient client = primary.connect()) {
      client.call("SET", Data.KEYS.get(0), Data.VALUE);
      Poll.until(
          "the replicas", () -> client.call("WAIT", "" + REPLICAS, "100").asLong() == REPLICAS);
    }
    return new RedisNodes(servers);
  }

  static RedisServer startDurable(Path program, String... options) {
    Stream<String> durable = Stream.of("--appendonly", "yes", "--appendfsync", "always");
    return RedisServer.start(
        program, Stream.concat(durable, Stream.of(options)).toArray(String[]::new));
  }

  @Override
  public int respPort() {
    return servers.get(0).port();
  }

  @Override
  public void fill() {
    send(Data.KEYS.stream().map(Data::set));
  }

  /**
   * While a table is being resized both copies count, so this waits for the figure to stop falling.
   */
  @Override
  public long liveBytes() {
    long last = Long.MAX_VALUE;
    for (long now = usedMemory(); now < last; now = usedMemory()) {
      last = now;
      Poll.sleep(RESIZE_PAUSE);
    }
    return last;
  }

  @Override
  public List<Child> processes() {
    return servers.stream().map(RedisServer::process).toList();
  }

  @Override
  public void close() {
    servers.forEach(RedisServer::close);
  }
}
