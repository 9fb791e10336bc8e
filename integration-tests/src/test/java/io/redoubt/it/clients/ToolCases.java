package io.redoubt.it.clients;

import static io.redoubt.it.clients.ClientsIT.PASSWORD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import io.redoubt.it.harness.Child;
import io.redoubt.it.harness.Cluster;
import io.redoubt.it.harness.ClusterNode;
import io.redoubt.it.harness.RedisServer;
import io.redoubt.it.harness.Resp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The programs that come with Redis. */
abstract class ToolCases {
  private final Cluster cluster;

  ToolCases(Cluster cluster) {
    this.cluster = cluster;
  }

  @Test
  void redisCliWorksThroughEveryNode() {
    for (ClusterNode node : cluster.nodes()) {
      assertThat(cli(node, "set cli:writer " + node.id())).isEqualTo("OK\n");
      assertThat(cli(cluster.node(0), "-3 get cli:writer")).isEqualTo(node.id() + "\n");
      assertThat(cli(node, "--scan --pattern 'cli:*'")).isEqualTo("cli:writer\n");
    }
  }

  @Test
  void redisCliLoadsAFile(@TempDir Path directory) throws IOException {
    Path file = Files.writeString(directory.resolve("commands"), "INCR piped\r\n".repeat(20_000));
    assertThat(cli(cluster.node(2), "--pipe < '" + file + "'"))
        .contains("errors: 0, replies: 20000");
    assertThat(cluster.node(0).call("GET", "piped")).isEqualTo(Resp.bulk("20000"));
  }

  @Test
  void redisBenchmarkRunsWithoutAWarning() {
    String report =
        run("redis-benchmark", cluster.node(1), "-q -t ping,set,get,incr -n 2000 -c 20");
    assertThat(report.lines().filter(line -> line.contains("requests per second"))).hasSize(5);
    assertThat(report).doesNotContainIgnoringCase("warning").doesNotContainIgnoringCase("error");
    assertThat(cluster.node(0).call("GET", "counter:__rand_int__")).isEqualTo(Resp.bulk("2000"));
  }

  private static String cli(ClusterNode node, String arguments) {
    return run("redis-cli", node, "--no-auth-warning " + arguments);
  }

  private static String run(String name, ClusterNode node, String arguments) {
    Path program = RedisServer.referenceProgram(name).orElseGet(() -> abort(RedisServer.MISSING));
    String script = "exec \"$0\" -p %d -a %s %s".formatted(node.port(), PASSWORD, arguments);
    return Child.run("sh", "-c", script, program.toString());
  }
}
