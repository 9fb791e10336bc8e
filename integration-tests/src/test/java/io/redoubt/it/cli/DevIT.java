package io.redoubt.it.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.it.cli.Launcher.Ending;
import io.redoubt.it.harness.Child;
import io.redoubt.it.harness.Poll;
import io.redoubt.it.harness.Ports;
import io.redoubt.it.harness.Resp;
import io.redoubt.it.harness.RespClient;
import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DevIT {
  private static final int NODES = 3;

  private final int port = freePorts();

  @TempDir Path scratch;

  @Test
  void servesRestartsAndKeepsItsData() {
    try (Child dev = startDev()) {
      List<ProcessHandle> nodes = nodesOf(dev);
      assertThat(call(0, "SET", "city", "Oslo")).isEqualTo(Resp.OK);
      Ending status = Launcher.run("status", "--address", Ports.address(port + 1000));
      assertThat(status.exitCode()).isZero();
      assertThat(status.output()).containsPattern("g1 +\\d+-16383 +n\\d").doesNotContain("g2 ");
      nodes.forEach(node -> assertThat(status.output()).containsPattern(" up .* " + node.pid()));

      nodes.get(2).destroyForcibly();
      awaitOutput(dev, "n3 is back");
      assertThat(call(2, "GET", "city").text()).isEqualTo("Oslo");

      List<ProcessHandle> running = ProcessHandle.of(dev.pid()).orElseThrow().children().toList();
      dev.stop();
      assertThat(running).hasSize(NODES).noneMatch(ProcessHandle::isAlive);
      assertThat(directory().resolve("n1/server.log")).isNotEmptyFile();
    }
    try (Child dev = startDev()) {
      assertThat(call(1, "GET", "city").text()).isEqualTo("Oslo");
      dev.kill();
      Poll.until("the orphans to stop", () -> areFree(port));
    }
  }

  @Test
  void stopsEverythingIfANodeCannotStart() throws IOException {
    try (ServerSocket taken = Ports.listen(port + 1)) {
      Ending dev = Launcher.run("dev", "--port", port, "--dir", directory());
      assertThat(dev.output().lines())
          .hasSize(2)
          .last()
          .asString()
          .startsWith("redoubt: n2 cannot start: ")
          .contains(Integer.toString(taken.getLocalPort()));
      assertThat(dev.exitCode()).isEqualTo(2);
    }
    assertThat(areFree(port)).isTrue();
  }

  private Path directory() {
    return scratch.resolve("a cluster");
  }

  private Child startDev() {
    Child dev =
        Launcher.start(Map.of(), "dev", "--port", port, "--groups", 2, "--dir", directory());
    awaitOutput(dev, "Ctrl-C");
    return dev;
  }

  private static void awaitOutput(Child dev, String text) {
    Poll.until(
        "'" + text + "'",
        () -> {
          dev.checkAlive();
          return dev.output().contains(text);
        });
  }

  private static List<ProcessHandle> nodesOf(Child dev) {
    List<ProcessHandle> nodes =
        Pattern.compile("(?m)^n\\d +\\S+ +\\S+ +(\\d+) ")
            .matcher(dev.output())
            .results()
            .map(row -> ProcessHandle.of(Long.parseLong(row.group(1))).orElseThrow())
            .toList();
    assertThat(nodes).hasSize(NODES);
    return nodes;
  }

  private Resp call(int node, String... command) {
    try (RespClient client = RespClient.connect(port + node)) {
      return client.call(command);
    }
  }

  /** {@code dev} needs four runs of ports, which are sought below those of {@link Ports}. */
  private static int freePorts() {
    return new Random().ints(100, 12_000, 16_900).filter(DevIT::areFree).findFirst().orElseThrow();
  }

  private static boolean areFree(int first) {
    try {
      for (int offset = 0; offset <= 3000; offset += 1000) {
        for (int node = 0; node < NODES; node++) {
          Ports.listen(first + offset + node).close();
        }
      }
      return true;
    } catch (IOException taken) {
      return false;
    }
  }
}
