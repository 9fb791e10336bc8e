package io.redoubt.it.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.client.Redoubt;
import io.redoubt.it.harness.Checkout;
import io.redoubt.it.harness.Cluster;
import io.redoubt.it.harness.ClusterNode;
import io.redoubt.it.harness.Poll;
import io.redoubt.it.harness.Ports;
import io.redoubt.it.harness.Resp;
import io.redoubt.it.harness.RespClient;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two nodes, so that the loss of one, in the last tests, leaves every group without a leader. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class MonitoringIT {
  private static final String PASSWORD = "sesame";
  private static final String MARKUP = "<img src=x onerror=alert(1)><b>bold</b>";
  private static final HttpClient HTTP = HttpClient.newHttpClient();

  private static Cluster cluster;
  private static ClusterNode node;
  private static Browser browser;

  @BeforeAll
  static void start() {
    cluster = Cluster.builder().nodes(2).groups(1).password(PASSWORD).start();
    node = cluster.node(0);
    Poll.until("readiness", () -> get(node, "/readyz", null).statusCode() == 200);
    cluster.awaitPreferredLeaders();
    node.call("LOCK.ACQUIRE", MARKUP, "<i>owner</i>", "600000").asLong();
  }

  @AfterAll
  static void stop() {
    cluster.close();
    if (browser != null) {
      browser.close();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"/", "/status.json", "/metrics"})
  void dataNeedsThePassword(String path) {
    assertThat(get(node, path, null).statusCode()).isEqualTo(401);
    assertThat(get(node, path, "wrong").statusCode()).isEqualTo(401);
    HttpResponse<String> page = get(node, path, PASSWORD);
    assertThat(page.statusCode()).isEqualTo(200);
    assertThat(page.body()).isNotEmpty().doesNotContain(PASSWORD);
  }

  @Test
  void countsEachCommandOnceWhereItCameIn() {
    ClusterNode follower = cluster.node(1);
    try (RespClient client = follower.connect();
        Redoubt sdk =
            Redoubt.builder().seeds(cluster.grpcAddresses()).password(PASSWORD).connect()) {
      client.call("AUTH", PASSWORD);
      client.pipeline(Collections.nCopies(100, List.of("INCR", "n")));
      client.pipeline(Collections.nCopies(70, List.of("GET", "n")));
      IntStream.range(0, 5).forEach(i -> sdk.incr("n"));
    }
    String resp = "{kind=\"write\",protocol=\"resp\"}";
    String grpc = "{kind=\"write\",protocol=\"grpc\"}";
    assertThat(metric(follower, "redoubt_commands_total" + resp)).isEqualTo(100);
    assertThat(metric(follower, "redoubt_command_duration_seconds_count" + resp)).isEqualTo(100);
    assertThat(metric(follower, "redoubt_commands_total" + resp.replace("write", "read")))
        .isEqualTo(70);
    // The SDK may have sent a batch twice, but the 100 that were forwarded are not counted here.
    assertThat(metric(node, "redoubt_commands_total" + grpc)).isBetween(5.0, 99.0);
    assertThat(metric(node, "redoubt_command_duration_seconds_sum" + grpc)).isPositive();
    assertThat(metric(node, "redoubt_fsync_duration_seconds_count")).isGreaterThan(5);
    assertThat(metric(node, "redoubt_raft_leader{group=\"g0\"}")).isOne();
    assertThat(metric(follower, "redoubt_raft_leader{group=\"g0\"}")).isZero();
  }

  @Test
  void countsLocksAndWaiters() {
    assertThat(metric(node, "redoubt_locks_held{group=\"g0\"}")).isOne();
    try (RespClient client = node.connect()) {
      client.call("AUTH", PASSWORD);
      client.send("LOCK.ACQUIRE", MARKUP, "next", "1000", "WAIT", "600000");
      Poll.until("a waiter", () -> metric(node, "redoubt_waiters{group=\"g0\"}") == 1);
    }
    Poll.until("no waiter", () -> metric(node, "redoubt_waiters{group=\"g0\"}") == 0);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "deploy/monitoring/alerts.yml",
        "deploy/monitoring/dashboard.json",
        "docs/monitoring.md"
      })
  void everyMetricThatIsNamedIsExported(String file) throws IOException {
    String text = Files.readString(Checkout.root().resolve(file));
    // Any word before a selector is a metric too, so a misspelt prefix does not slip through.
    List<String> named =
        matches("\\b(redoubt|jvm|process|disk)_\\w+|\\b(?!up\\b)\\w+(?=\\{job=)", text);
    assertThat(named)
        .hasSizeGreaterThan(8)
        .isSubsetOf(matches("(?m)^\\w+|(?<=# TYPE )\\w+", get(node, "/metrics", PASSWORD).body()));
  }

  @Test
  void theSlowLogFollowsItsSettings() {
    try (RespClient client = node.connect()) {
      node.call("CONFIG", "SET", "slowlog-log-slower-than", "0", "slowlog-max-len", "4");
      client.call("AUTH", PASSWORD);
      client.call("CLIENT", "SETNAME", "me");
      client.call("SET", "k", "v");
      client.call("GET", "k");
      List<Resp> entries = client.call("SLOWLOG", "GET", "-1").asList();
      assertThat(entries)
          .map(entry -> entry.asList().get(3))
          .containsExactly(
              Resp.command("GET", "k"),
              Resp.command("SET", "k", "v"),
              Resp.command("CLIENT", "SETNAME", "me"),
              Resp.command("AUTH", "(redacted)"));
      List<Resp> set = entries.get(1).asList();
      assertThat(set.get(2).asLong()).isPositive();
      assertThat(set.get(4).asText()).startsWith(Ports.HOST + ":");
      assertThat(set.get(5).asText()).isEqualTo("me");
      assertThat(client.call("SLOWLOG", "GET", "-2").isError()).isTrue();

      client.call("CONFIG", "SET", "slowlog-log-slower-than", "-1");
      assertThat(client.call("SLOWLOG", "LEN").asLong()).isEqualTo(4);
      assertThat(client.call("SLOWLOG", "RESET")).isEqualTo(Resp.OK);
      assertThat(client.call("SLOWLOG", "GET").asList()).isEmpty();
    }
  }

  @Test
  void thePageShowsTheClusterAndMarkupAsText() {
    page().awaitText("verdict", "Healthy");
    page().awaitText("nodes", "n2 up");
    page().awaitText("slots", "g0 · 0–16383 · led by n1");
    page().awaitText("locks", MARKUP + " <i>owner</i>");
    assertThat(page().count("#locks img, #locks b, #locks i")).isZero();
    Poll.until("the charts", () -> page().count("#charts polyline") == 4);
    assertThat(page().complaints()).isEmpty();
  }

  @Test
  @Order(Order.DEFAULT + 1)
  void withoutALeaderANodeIsAliveButNotReady() {
    cluster.node(1).kill();
    Poll.until("unreadiness", () -> get(node, "/readyz", null).body().contains("no leader"));
    assertThat(get(node, "/livez", null).statusCode()).isEqualTo(200);
    assertThat(metric(node, "redoubt_raft_unreachable_replicas{group=\"g0\"}")).isOne();
  }

  @Test
  @Order(Order.DEFAULT + 2)
  void thePageSaysWhatIsUnreachable() {
    cluster.node(1).kill();
    page().awaitText("verdict", "No leader for g0, meta · Unreachable: n2");
    page().awaitText("lock-count", "unknown");
    node.kill();
    page().awaitText("verdict", "This node is unreachable");
  }

  private static Browser page() {
    if (browser == null) {
      browser = new Browser("http://default:" + PASSWORD + "@" + Ports.address(node.httpPort()));
    }
    return browser;
  }

  private static List<String> matches(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(MatchResult::group).toList();
  }

  private static double metric(ClusterNode from, String series) {
    String scrape = get(from, "/metrics", PASSWORD).body();
    List<String> values = matches("(?m)(?<=^" + Pattern.quote(series) + " ).*", scrape);
    assertThat(values).as(series).hasSize(1);
    return Double.parseDouble(values.get(0));
  }

  private static HttpResponse<String> get(ClusterNode from, String path, String password) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create("http://" + Ports.address(from.httpPort()) + path));
    if (password != null) {
      byte[] credentials = ("default:" + password).getBytes(UTF_8);
      request.header("Authorization", "Basic " + Base64.getEncoder().encodeToString(credentials));
    }
    return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
  }
}
