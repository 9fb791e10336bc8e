package io.redoubt.it.cli;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.net.HostAndPort;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.redoubt.client.Redoubt;
import io.redoubt.client.error.UnreachableException;
import io.redoubt.client.error.WrongPasswordException;
import io.redoubt.it.harness.Checkout;
import io.redoubt.it.harness.Cluster;
import io.redoubt.it.harness.ClusterNode;
import io.redoubt.it.harness.Ports;
import io.redoubt.it.harness.Resp;
import io.redoubt.it.harness.RespClient;
import io.redoubt.it.harness.ShowLogsOnFailure;
import io.redoubt.it.harness.Trust;
import io.redoubt.raft.transport.EventLoops;
import io.redoubt.raft.transport.PeerNetwork;
import io.redoubt.raft.transport.PeerTls;
import io.redoubt.server.cluster.v1.FoundingGrpc;
import io.redoubt.server.cluster.v1.IntroduceRequest;
import io.redoubt.server.grpc.GrpcServer;
import io.redoubt.server.tls.CertificateFiles;
import io.redoubt.server.tls.SecretsDirectory;
import io.redoubt.server.tls.Tls;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import javax.net.SocketFactory;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.Jedis;

/** Without the right password, secret or certificate, no port gives or takes data. */
@ExtendWith(ShowLogsOnFailure.class)
class SecurityIT {
  private static final String PASSWORD = "open sesame";
  private static final String SECRET = "between nodes";

  private static Path ours;
  private static Path theirs;
  private static Cluster cluster;
  private static ClusterNode node;

  @BeforeAll
  static void start() throws Exception {
    ours = issue("127.0.0.1", "n1");
    theirs = issue("127.0.0.1", "n1");
    cluster =
        Cluster.builder()
            .nodes(2)
            .groups(1)
            .tls(ours)
            .password(PASSWORD)
            .environment("REDOUBT_CLUSTER_SECRET", SECRET)
            .start();
    node = cluster.node(0);
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  void jedisAndTheSdkWork() {
    String large = "x".repeat(3 << 20);
    int follower = cluster.nodesOtherThan(cluster.leaderOf(0)).get(0).port();
    var config = DefaultJedisClientConfig.builder().password(PASSWORD).build();

    var sockets = Trust.context(node.caFile()).getSocketFactory();
    try (Jedis jedis = new Jedis(() -> connect(sockets, follower), config);
        Redoubt store = sdk().tls(node.caFile()).connect()) {
      jedis.set("large", large);
      assertThat(store.get("large")).contains(large);
      store.set("city", "Oslo");
      assertThat(jedis.get("city")).isEqualTo("Oslo");
    }
  }

  @Test
  void theRedisPortNeedsTlsAndThePassword() {
    try (RespClient plain = RespClient.connect(node.port())) {
      plain.sendAll(List.of(List.of("AUTH", PASSWORD), List.of("SET", "intruder", "1")));
      assertThat(plain.read()).isEqualTo(Resp.error("ERR this port needs TLS"));
      assertThat(plain.isClosedByServer()).isTrue();
    }
    try (RespClient wary = RespClient.connect(node.port(), Trust.context(caOf(theirs)))) {
      assertThatThrownBy(() -> wary.call("PING")).hasCauseInstanceOf(SSLHandshakeException.class);
    }
    try (RespClient client = node.connect()) {
      assertThat(client.call("AUTH", "guess").toString()).contains("WRONGPASS");
      assertThat(client.call("SET", "intruder", "1").toString()).contains("NOAUTH");
      assertThat(client.call("GET", "city").toString()).contains("NOAUTH");
    }
    assertThat(node.call("EXISTS", "intruder")).isEqualTo(Resp.integer(0));
  }

  @Test
  void theHttpPortNeedsTlsAndThePassword() throws Exception {
    for (String path : List.of("/", "/status.json", "/metrics")) {
      assertThat(get("https", path, ours, "guess")).as(path).isEqualTo(401);
      assertThat(get("https", path, ours, PASSWORD)).as(path).isEqualTo(200);
    }
    assertThat(get("https", "/livez", ours, "guess")).isEqualTo(200);
    assertThatThrownBy(() -> get("https", "/livez", theirs, PASSWORD))
        .isInstanceOf(SSLHandshakeException.class);
    assertThatThrownBy(() -> get("http", "/metrics", ours, PASSWORD))
        .isInstanceOf(IOException.class);
  }

  @Test
  void theSdkSaysWhatIsWrong() throws IOException {
    assertUnreachable(sdk(), "only one side uses TLS");
    assertUnreachable(sdk().tls(), "not from a trusted CA");
    assertUnreachable(sdk().tls(caOf(theirs)), "not from a trusted CA");
    assertUnreachable(
        sdk().tls(node.caFile()).seeds("localhost:" + node.grpcPort()), "matching localhost");
    assertThatThrownBy(() -> sdk().tls(node.caFile()).password("guess").connect())
        .isInstanceOf(WrongPasswordException.class);
    assertThatThrownBy(() -> sdk().tls(ours.resolve("node.key")))
        .hasMessageContaining("holds no PEM certificate");

    int port = Ports.next();
    GrpcServer plain =
        new GrpcServer(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), null, null);
    try (plain) {
      assertUnreachable(sdk().tls(node.caFile()).seeds(Ports.address(port)), "does not use TLS");
    }
  }

  @Test
  void aPeerNeedsTheCertificateAndTheSecret() throws IOException {
    HostAndPort address = HostAndPort.fromParts(Ports.HOST, node.peerPort());
    assertThat(introduce("n1", address, SECRET, peerTls(ours))).isEqualTo(Status.Code.OK);
    assertThat(introduce("n1", address, "guess", peerTls(ours)))
        .isEqualTo(Status.Code.UNAUTHENTICATED);
    assertThat(introduce("n1", address, SECRET, peerTls(theirs)))
        .isEqualTo(Status.Code.UNAVAILABLE);
    assertThat(introduce("n1", address, SECRET, null)).isEqualTo(Status.Code.UNAVAILABLE);
  }

  @Test
  void thePeerPortAnswersNoCallerWithoutACertificate() {
    assertThatThrownBy(
            () -> sdk().tls(node.caFile()).seeds(Ports.address(node.peerPort())).connect())
        .isInstanceOf(UnreachableException.class)
        .hasMessageNotContaining("UNIMPLEMENTED");
  }

  @Test
  void aPeerAtAHostThatItsCertificateLacksIsKnownByItsId() throws IOException {
    HostAndPort named = HostAndPort.fromParts("localhost", node.peerPort());
    HostAndPort unnamed = HostAndPort.fromParts("localhost", cluster.node(1).peerPort());
    assertThat(introduce("n1", named, SECRET, peerTls(ours))).isEqualTo(Status.Code.OK);
    assertThat(introduce("n2", unnamed, SECRET, peerTls(ours))).isEqualTo(Status.Code.UNAVAILABLE);
  }

  @Test
  void statusTakesItsSettingsFromVariables() {
    Launcher.Ending trusting =
        Launcher.run(
            Map.of("REDOUBT_CACERT", node.caFile().toString(), "REDOUBT_PASSWORD", PASSWORD),
            "status",
            "--address",
            node.grpcAddress());
    assertThat(trusting.exitCode()).as(trusting.output()).isZero();
    assertThat(trusting.output()).contains("n1", "n2").doesNotContain("down");

    Launcher.Ending wary =
        Launcher.run(Map.of("REDOUBT_TLS", "yes"), "status", "--address", node.grpcAddress());
    assertThat(wary.exitCode()).isEqualTo(1);
    assertThat(wary.output()).hasLineCount(1).contains("not from a trusted CA", "--cacert");
  }

  private static Socket connect(SocketFactory sockets, int port) {
    try {
      return sockets.createSocket(Ports.HOST, port);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static int get(String scheme, String path, Path trusted, String password)
      throws IOException, InterruptedException {
    String login =
        Base64.getEncoder()
            .encodeToString(("default:" + password).getBytes(StandardCharsets.UTF_8));
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(scheme + "://" + Ports.address(node.httpPort()) + path))
            .header("Authorization", "Basic " + login)
            .build();
    HttpClient client = HttpClient.newBuilder().sslContext(Trust.context(caOf(trusted))).build();
    return client.send(request, BodyHandlers.discarding()).statusCode();
  }

  private static Redoubt.Builder sdk() {
    return Redoubt.builder().seeds(node.grpcAddress()).password(PASSWORD);
  }

  private static void assertUnreachable(Redoubt.Builder builder, String cause) {
    assertThatThrownBy(builder::connect)
        .isInstanceOf(UnreachableException.class)
        .hasMessageContaining(cause);
  }

  /** Asks a node for its cluster's charter, as a founder would. */
  private static Status.Code introduce(
      String id, HostAndPort address, String secret, @Nullable PeerTls tls) throws IOException {
    try (EventLoops loops = new EventLoops("caller", 1);
        PeerNetwork caller =
            new PeerNetwork(
                "n3", new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), secret, tls)) {
      ManagedChannel channel = caller.dial(PeerNetwork.NO_CLUSTER, id, address, loops);
      try {
        var founding = FoundingGrpc.newBlockingStub(channel).withDeadlineAfter(60, SECONDS);
        assertThat(founding.introduce(IntroduceRequest.getDefaultInstance()).hasCharter()).isTrue();
        return Status.Code.OK;
      } catch (StatusRuntimeException e) {
        return e.getStatus().getCode();
      } finally {
        channel.shutdownNow();
      }
    }
  }

  /** Trusts both CAs, so that any refusal on that ground is the cluster's. */
  private static PeerTls peerTls(Path secrets) throws IOException {
    Path both = secrets.resolve("both.crt");
    Files.writeString(both, Files.readString(caOf(ours)) + Files.readString(caOf(theirs)));
    return Tls.load(secrets.resolve("node.crt"), secrets.resolve("node.key"), both, true)
        .forPeers();
  }

  private static Path caOf(Path secrets) {
    return secrets.resolve("ca.crt");
  }

  private static Path issue(String... hosts) throws Exception {
    Path path = Checkout.newRun("secrets");
    try (SecretsDirectory directory = new SecretsDirectory(path)) {
      CertificateFiles.complete(directory, List.of(hosts), false, Instant.now());
    }
    return path;
  }
}
