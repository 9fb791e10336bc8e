package io.redoubt.it.harness;

import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A real Redis on a free port. Unless told otherwise it keeps nothing on disk. */
public final class RedisServer implements AutoCloseable {
  /** Why a test that needs {@link #reference} is skipped. */
  public static final String MISSING =
      "Redis 7.2 was not found: put its programs on the PATH, or their directory in REDIS_BIN";

  private final int port = Ports.next();
  private final Path data = Checkout.newRun("redis-data");
  private final Child process;

  private RedisServer(Path program, List<String> options) {
    List<String> command = new ArrayList<>();
    command.addAll(List.of(program.toString(), "--bind", Ports.HOST, "--port", "" + port));
    command.addAll(List.of("--dir", data.toString(), "--save", "", "--maxmemory", "1gb"));
    command.addAll(options);
    process = Child.start(command, Map.of(), Checkout.runs().resolve("redis-" + port + ".log"));
  }

  /** Finds a program of Redis 7.2, such as {@code redis-cli}, in {@code REDIS_BIN} or the PATH. */
  public static Optional<Path> referenceProgram(String name) {
    return Programs.find("redis-server", System.getenv("REDIS_BIN"))
        .filter(server -> Child.run(server.toString(), "--version").contains(" v=7.2."))
        .map(server -> server.resolveSibling(name));
  }

  /** Starts Redis 7.2, whose behaviour Redoubt follows, if it is installed. */
  public static Optional<RedisServer> reference(String... options) {
    return referenceProgram("redis-server").map(program -> start(program, options));
  }

  public static RedisServer start(Path program, String... options) {
    RedisServer server = new RedisServer(program, List.of(options));
    Poll.until("Redis to answer", server::answers);
    return server;
  }

  public int port() {
    return port;
  }

  public Child process() {
    return process;
  }

  public RespClient connect() {
    return RespClient.connect(port);
  }

  private boolean answers() {
    process.checkAlive();
    try (RespClient client = connect()) {
      client.call("PING");
      return true;
    } catch (UncheckedIOException notYet) {
      return false;
    }
  }

  @Override
  public void close() {
    process.kill();
    Checkout.delete(data);
  }
}
