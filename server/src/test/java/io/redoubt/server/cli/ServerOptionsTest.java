package io.redoubt.server.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.net.HostAndPort;
import io.redoubt.server.Advertised;
import io.redoubt.server.NodeConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class ServerOptionsTest {
  @TempDir Path scratch;

  @Test
  void needsNoOptions() {
    NodeConfig config = parse("", Map.of());
    assertThat(config.id()).isEqualTo("n1");
    assertThat(config.directory()).isEqualTo(Path.of("redoubt-data"));
    assertThat(config.bind().getHostAddress()).isEqualTo("127.0.0.1");
    assertThat(ports(config)).containsExactly(6379, 7379, 8379);
    assertThat(config.peers()).isEmpty();
    assertThat(config.groups()).isZero();
    assertThat(config.replicas()).isEqualTo(3);
    assertThat(config.settings()).isEmpty();
    assertThat(config.password()).isNull();
    assertThat(config.leaseReads()).isTrue();
  }

  @Test
  void takesEveryOption() {
    NodeConfig config =
        parse(
            "--id b --port 10 --grpc-port 11 --peer-port 12 --http-port 13 --dir d --bind 0.0.0.0 --peers b=h:1,a=[::1]:2 --groups 5 --replicas 2 --requirepass @p --cluster-secret s --read-mode QUORUM --request-timeout 500ms --snapshot-log-size 2kb --maxclients 9 --maxmemory 1g --proto-max-bulk-len 1mb --loglevel debug",
            Map.of());
    Map<String, HostAndPort> peers =
        Map.of("b", HostAndPort.fromParts("h", 1), "a", HostAndPort.fromParts("::1", 2));
    Map<String, String> settings =
        Map.of("maxmemory", "1000000000", "proto-max-bulk-len", "1048576");
    assertThat(config.bind().isAnyLocalAddress()).isTrue();
    assertThat(config)
        .isEqualTo(
            new NodeConfig(
                "b",
                Path.of("d"),
                config.bind(),
                10,
                11,
                12,
                13,
                new Advertised(null, null),
                peers,
                5,
                2,
                settings,
                "@p",
                "s",
                null,
                false,
                false,
                Duration.ofMillis(500),
                2048,
                9));
  }

  @Test
  void advertisedAddressesMayHaveOtherPorts() {
    assertThat(parse("--advertise-resp a:1", Map.of("REDOUBT_ADVERTISE_GRPC", "b:2")).advertised())
        .isEqualTo(new Advertised(HostAndPort.fromParts("a", 1), HostAndPort.fromParts("b", 2)));
  }

  @Test
  void otherPortsFollowThePortAndThePeers() {
    assertThat(ports(parse("--port 100", Map.of()))).containsExactly(100, 1100, 2100);
    assertThat(ports(parse("--port 100 --peers n1=h:7", Map.of()))).containsExactly(100, 1100, 7);
  }

  @Test
  void commandLineWinsOverVariablesAndVariablesOverTheFile() throws IOException {
    Path file = write("port 1\ngrpc-port 2\npeer-port 9\npeer-port 3\n");
    Map<String, String> variables =
        Map.of(
            "REDOUBT_CONFIG",
            file.toString(),
            "REDOUBT_PORT",
            "10",
            "REDOUBT_GRPC_PORT",
            "20",
            "REDOUBT_PEER_PORT",
            "");
    assertThat(ports(parse("--port 100", variables))).containsExactly(100, 20, 3);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      --port 0                          | 1 to 65535
      --port 65536                      | 1 to 65535
      --port 65000                      | give --grpc-port
      --port 64000                      | give --peer-port
      --port 63000                      | give --http-port
      --http-port 7379                  | must differ
      --grpc-port 6379                  | must differ
      --peers n1=h:6379                 | must differ
      --id a/b                          | letters, digits
      --groups 0                        | 1 to 64
      --groups 65                       | 1 to 64
      --replicas 0                      | 1 to 64
      --peers n2=h:1                    | --id n1 is not among --peers
      --peers n1=h:1,n1=h:2             | n1 is listed twice
      --peers n1=h:1,n2=h:1             | h:1 is listed twice
      --peers n1=h                      | HOST:PORT
      --peers n1=h:1,                   | ID=HOST:PORT
      --read-mode fast                  | lease or quorum
      --request-timeout 10              | such as 500ms
      --request-timeout 0s              | from 1ms
      --snapshot-log-size 0             | more than 0
      --maxmemory lots                  | a size
      --loglevel loud                   | notice or warning
      --bind 0.0.0.0                    | needs both
      --bind 0.0.0.0 --requirepass p    | needs both
      --bind 0.0.0.0 --cluster-secret s | needs both
      --config no-such-file             | does not exist
      """)
  void refuses(String arguments, String complaint) {
    assertThatThrownBy(() -> parse(arguments, Map.of())).hasMessageContaining(complaint);
  }

  @Test
  void anEmptySecretDoesNotCount() throws IOException {
    Path file = write("bind 0.0.0.0\nrequirepass \"\"\ncluster-secret s\n");
    assertThatThrownBy(() -> parse("", Map.of("REDOUBT_CONFIG", file.toString())))
        .hasMessageContaining("needs both");
  }

  @Test
  void namesTheVariableAtFault() {
    assertThatThrownBy(() -> parse("", Map.of("REDOUBT_GROUPS", "x")))
        .hasMessageStartingWith("REDOUBT_GROUPS: invalid groups");
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "port x, invalid port",
    "prot 1, unknown setting",
    "config other, unknown setting",
    "help yes, unknown setting"
  })
  void namesTheLineAtFault(String line, String complaint) throws IOException {
    Path file = write("# first\n\n" + line);
    assertThatThrownBy(() -> parse("", Map.of("REDOUBT_CONFIG", file.toString())))
        .hasMessageStartingWith(file + " line 3: " + complaint);
  }

  private Path write(String text) throws IOException {
    return Files.writeString(scratch.resolve("redoubt.conf"), text);
  }

  private static List<Integer> ports(NodeConfig config) {
    return List.of(config.respPort(), config.grpcPort(), config.peerPort());
  }

  private static NodeConfig parse(String arguments, Map<String, String> environment) {
    CommandLine server =
        Main.commandLine()
            .parseArgs(("server " + arguments).split(" "))
            .subcommand()
            .commandSpec()
            .commandLine();
    Settings.fillIn(server.getCommandSpec(), environment);
    return server.<ServerCommand>getCommand().options.toConfig();
  }
}
