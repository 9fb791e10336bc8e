package io.redoubt.it.cli;

import static io.redoubt.it.cli.Launcher.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.it.cli.Launcher.Ending;
import io.redoubt.it.harness.Checkout;
import io.redoubt.it.harness.Child;
import io.redoubt.it.harness.Cluster;
import io.redoubt.it.harness.ClusterNode;
import io.redoubt.it.harness.Ports;
import io.redoubt.it.harness.Resp;
import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServerIT {
  @TempDir Path directory;

  @Test
  void theLauncherWorksThroughALinkAndTakesAnotherCollector() throws IOException {
    Path link = Files.createSymbolicLink(directory.resolve("a link"), Checkout.launcher());
    assertThat(Child.run(link.toString(), "--version")).matches("redoubt \\d+\\.\\d+\\.\\d+\\S*\n");
    Ending help =
        Launcher.run(Map.of("JAVA_OPTS", "-XX:+UseParallelGC -Xmx64m"), "server", "--help");
    assertThat(help.output()).startsWith("Usage: redoubt server");
    assertThat(help.exitCode()).isZero();
  }

  @Test
  void refusesABadOption() {
    assertRefused(server("--groups", "65"), "--groups", "1 to 64");
    assertRefused(server("--no-such-option"), "--no-such-option");
  }

  @Test
  void refusesAPublicAddressWithoutSecretsBeforeItTouchesAnything() throws IOException {
    // Were the node to try this port, it would complain of that instead.
    try (ServerSocket taken = Ports.listen(Ports.next())) {
      int port = taken.getLocalPort();
      assertRefused(server(port, "--bind", "0.0.0.0"), "--requirepass", "--cluster-secret");
    }
    assertThat(directory).isEmptyDirectory();
  }

  @Test
  void refusesAPortInUse() throws IOException {
    try (ServerSocket taken = Ports.listen(Ports.next())) {
      assertRefused(server(taken.getLocalPort()), Integer.toString(taken.getLocalPort()));
    }
  }

  @Test
  void refusesADirectoryWithOtherFiles() throws IOException {
    Path notes = Files.writeString(directory.resolve("notes.txt"), "mine");
    assertRefused(server(), directory.toString());
    assertThat(directory.toFile().list()).containsExactly("notes.txt");
    assertThat(notes).hasContent("mine");
  }

  @Test
  void refusesADirectoryThatIsLockedOrAnotherNodes() {
    try (Cluster cluster = Cluster.builder().nodes(1).start()) {
      ClusterNode node = cluster.node(0);
      directory = node.directory();
      assertRefused(server(), directory.toString());
      assertThat(node.call("SET", "k", "v")).isEqualTo(Resp.OK);

      assertThat(node.stop()).as("the exit code of SIGTERM").isEqualTo(143);
      assertThat(node.process().output()).doesNotContain("ERROR", "Exception", "WARNING");
      assertRefused(server("--id", "other"), directory.toString(), "n1");
    }
  }

  @Test
  void statusNeedsThePassword() {
    try (Cluster cluster = Cluster.builder().nodes(1).password("sesame").start()) {
      String address = cluster.node(0).grpcAddress();
      assertThat(Launcher.run("status", "--address", address))
          .isEqualTo(new Ending(1, "redoubt: " + address + " needs --password\n"));
      Ending status =
          Launcher.run(Map.of("REDOUBT_PASSWORD", "sesame"), "status", "--address", address);
      assertThat(status.output()).containsPattern("n1 +up .* " + cluster.node(0).process().pid());
      assertThat(status.exitCode()).isZero();
      assertThat(Launcher.run("health", "--address", address)).isEqualTo(new Ending(0, "ready\n"));
    }
  }

  @Test
  void healthFailsWhenNobodyAnswers() {
    Ending health = Launcher.run("health", "--address", Ports.address(Ports.next()));
    assertThat(health.output()).contains("no answer");
    assertThat(health.exitCode()).isEqualTo(1);
  }

  @Test
  void statusFailsWhenNobodyAnswers() {
    Ending status = Launcher.run("status", "--address", Ports.address(Ports.next()));
    assertThat(status.output().lines()).singleElement().asString().contains("no answer");
    assertThat(status.exitCode()).isEqualTo(1);
  }

  private Ending server(String... options) {
    return server(Ports.next(), options);
  }

  private Ending server(int port, String... options) {
    Stream<Object> usual =
        Stream.of(
            "server",
            "--dir",
            directory,
            "--port",
            port,
            "--http-port",
            Ports.next(),
            "--grpc-port",
            Ports.next(),
            "--peer-port",
            Ports.next());
    return Launcher.run(Stream.concat(usual, Arrays.stream(options)).toArray());
  }
}
