package io.redoubt.it.clients;

import static io.redoubt.it.clients.ClientsIT.HEAP_MEGABYTES;
import static io.redoubt.it.clients.ClientsIT.PASSWORD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redoubt.it.harness.Cluster;
import io.redoubt.it.harness.ClusterNode;
import io.redoubt.it.harness.Poll;
import io.redoubt.it.harness.Resp;
import io.redoubt.it.harness.RespClient;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Clients that would overrun the buffer budget, or the heap. A bystander must not notice. */
abstract class UnrulyClientCases {
  private static final String MEGABYTE = "x".repeat(1 << 20);

  private final Cluster cluster;
  private final ClusterNode node;
  private final List<RespClient> clients = new ArrayList<>();
  private RespClient bystander;

  UnrulyClientCases(Cluster cluster) {
    this.cluster = cluster;
    node = cluster.node(0);
  }

  @BeforeEach
  void connectBystander() {
    bystander = connect();
  }

  @AfterEach
  void nobodyElseWasHarmed() {
    try {
      assertBystanderIsServed();
      assertThat(cluster.nodes()).allMatch(ClusterNode::isUp);
    } finally {
      clients.forEach(RespClient::close);
    }
  }

  @Test
  void malformedInputEndsOnlyItsOwnConnection() {
    RespClient client = connect().sendRaw("*2\r\n$3\r\nGET\r\n!\r\n");
    assertThat(client.read()).isEqualTo(Resp.error("ERR Protocol error: expected '$', got '!'"));
    assertThat(client.isClosedByServer()).isTrue();
  }

  @Test
  void sizesThatAreOnlyDeclaredCostNothing() {
    for (int i = 0; i < 100; i++) {
      connect().sendRaw("*1000000\r\n$20000000\r\nx");
    }
    assertBystanderIsServed();
    assertThat(bystander.call("INFO", "memory").asText()).contains("mem_clients_normal:0\r\n");
  }

  @Test
  void aRequestLargerThanTheHeapIsRefused() {
    int megabytes = HEAP_MEGABYTES + 50;
    RespClient client =
        connect().sendRaw("*3\r\n$3\r\nSET\r\n$4\r\nhuge\r\n$" + (megabytes << 20) + "\r\n");
    Collections.nCopies(megabytes, MEGABYTE).forEach(client::sendRaw);
    assertThat(client.sendRaw("\r\n").read().text()).startsWith("OOM ");
    assertThat(client.call("GET", "huge")).isEqualTo(Resp.NIL);
  }

  @Test
  void abandonedRequestsCannotFillTheHeap() {
    for (int i = 0; i < HEAP_MEGABYTES / 8 + 5; i++) {
      connect().sendRaw("*2\r\n$4\r\nECHO\r\n$" + ((8 << 20) + 1) + "\r\n" + MEGABYTE.repeat(8));
    }
  }

  @Test
  void aClientThatNeverReadsIsCutOff() {
    RespClient client = connect();
    assertThatThrownBy(
            () ->
                Collections.nCopies(2 * HEAP_MEGABYTES, MEGABYTE)
                    .forEach(text -> client.send("ECHO", text)))
        .isInstanceOf(UncheckedIOException.class);
  }

  @Test
  void largeRepliesWaitForAClientThatReadsLate() {
    for (int group = 0; group < cluster.groups(); group++) {
      String key = cluster.tagOf(group) + "large";
      RespClient client = connect();
      client.call("SET", key, MEGABYTE);
      int count = HEAP_MEGABYTES / 3;
      client.sendAll(Collections.nCopies(count, List.of("GET", key)));
      for (int i = 0; i < 5; i++) {
        assertBystanderIsServed();
      }
      for (int i = 0; i < count; i++) {
        assertThat(client.read().asText().length()).isEqualTo(MEGABYTE.length());
      }
    }
  }

  @Test
  void aCrowdThatAsksAtOnceAndNeverReadsCannotFillTheHeap() {
    int group = 0;
    ClusterNode leader = cluster.leaderOf(group);
    String key = cluster.tagOf(group) + "popular";
    bystander.call("SET", key, MEGABYTE.repeat(4));
    List<RespClient> crowd =
        Stream.generate(() -> connect(leader)).limit(HEAP_MEGABYTES / 2).toList();
    crowd.forEach(client -> client.sendAll(Collections.nCopies(4, List.of("GET", key))));
    Poll.until(
        "most of the crowd to be cut off",
        () -> leader.call("CLIENT", "LIST").asText().lines().count() < crowd.size() / 2);
  }

  @Test
  void anOperatorCanCloseAConnection() {
    RespClient victim = connect();
    String id = victim.call("CLIENT", "ID").asText();
    assertThat(bystander.call("CLIENT", "LIST", "ID", id).asText())
        .startsWith("id=" + id + " ")
        .hasLineCount(1);
    assertThat(bystander.call("CLIENT", "KILL", "ID", id)).isEqualTo(Resp.integer(1));
    assertThat(victim.isClosedByServer()).isTrue();
  }

  private void assertBystanderIsServed() {
    assertThat(bystander.call("SET", "bystander", MEGABYTE)).isEqualTo(Resp.OK);
    assertThat(bystander.call("GET", "bystander").asText().length()).isEqualTo(MEGABYTE.length());
  }

  private RespClient connect() {
    return connect(node);
  }

  private RespClient connect(ClusterNode target) {
    RespClient client = target.connect();
    clients.add(client);
    assertThat(client.call("AUTH", PASSWORD)).isEqualTo(Resp.OK);
    return client;
  }
}
