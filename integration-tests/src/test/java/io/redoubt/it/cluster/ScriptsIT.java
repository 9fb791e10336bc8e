package io.redoubt.it.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.redoubt.client.HeldLock;
import io.redoubt.client.Redoubt;
import io.redoubt.client.Response;
import io.redoubt.client.Script;
import io.redoubt.client.error.CommandRefusedException;
import io.redoubt.it.harness.Cluster;
import io.redoubt.it.harness.ClusterNode;
import io.redoubt.it.harness.Poll;
import io.redoubt.it.harness.Resp;
import io.redoubt.it.harness.RespClient;
import io.redoubt.it.harness.ShowLogsOnFailure;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Scripts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Scripts on a cluster of three groups: who has their source, and what a bad one can do. */
@ExtendWith(ShowLogsOnFailure.class)
class ScriptsIT {
  private static Cluster cluster;

  @BeforeAll
  static void start() {
    cluster = Cluster.builder().groups(3).start();
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  private static String keyIn(int group, String name) {
    return cluster.tagOf(group) + name;
  }

  @Test
  void aTransactionOrAFencedWriteFindsAScriptThatAnotherGroupHas() {
    try (RespClient client = cluster.node(1).connect()) {
      String source = "return redis.call('incr', KEYS[1]) -- in a block";
      String digest = Scripts.digest(Bytes.utf8(source));
      client.call("EVAL", source, "1", cluster.tagOf(0) + "block");
      String key = cluster.tagOf(1) + "block";
      client.call("MULTI");
      client.call("EVALSHA", digest, "1", key);
      client.call("EVALSHA", "0".repeat(40), "1", key);
      client.call("ECHO", "here");
      client.call("INCR", key);
      assertThat(client.call("EXEC").asList())
          .containsExactly(
              Resp.integer(1),
              Resp.error("NOSCRIPT No matching script. Please use EVAL."),
              Resp.bulk("here"),
              Resp.integer(2));

      String lock = cluster.tagOf(2) + "block";
      String token = String.valueOf(client.call("LOCK.ACQUIRE", lock, "me", "60000").asLong());
      assertThat(client.call("LOCK.EXEC", lock, token, "EVALSHA", digest, "1", lock))
          .isEqualTo(Resp.integer(1));
    }
  }

  @Test
  void aScriptSentOnceRunsThroughAnyNodeInAnyGroupInPipelineOrder() {
    String source = "return redis.call('APPEND', KEYS[1], ARGV[1])";
    String digest = Script.of(source).digest();
    cluster.node(0).call("EVAL", source, "1", keyIn(0, "order"), "");
    for (int group = 1; group < 3; group++) {
      String key = keyIn(group, "order");
      try (RespClient client = cluster.node(group).connect()) {
        List<Resp> replies =
            client.pipeline(
                List.of(
                    List.of("APPEND", key, "a"),
                    List.of("EVALSHA", digest, "1", key, "b"),
                    List.of("APPEND", key, "c"),
                    List.of("EVALSHA", "0".repeat(40), "1", key),
                    List.of("EVALSHA", digest, "1", key, "d"),
                    List.of("GET", key)));
        assertThat(replies.get(3).toString()).contains("NOSCRIPT");
        assertThat(replies.get(5).asText()).isEqualTo("abcd");
      }
    }
  }

  @Test
  void theSdkSendsAMissingScriptAndKeepsTheOrder() {
    Script push = Script.of("return redis.call('RPUSH', KEYS[1], ARGV[1])");
    Script length = Script.readOnly("return redis.call('LLEN', KEYS[1])");
    List<String> key = List.of("sdk order");
    try (Redoubt store = Redoubt.connect(cluster.grpcAddresses())) {
      for (int round = 0; round < 2; round++) {
        store.execute("SCRIPT", "FLUSH");
        store.del(key.get(0));
        List<CompletableFuture<Long>> lengths = new ArrayList<>();
        for (int i = 0; i < 50; i++) {
          lengths.add(store.async().eval(push, key, i).thenApply(Response::asLong));
          lengths.add(store.async().eval(length, key).thenApply(Response::asLong));
          lengths.add(store.async().rpush(key.get(0), "plain"));
        }
        assertThat(lengths.stream().map(CompletableFuture::join))
            .isSorted()
            .startsWith(1L, 1L, 2L)
            .endsWith(100L);
      }
      byte[] binary = {0, -1, '\n'};
      assertThat(store.eval(Script.of("return ARGV[1]"), List.of(), binary).asBytes())
          .isEqualTo(binary);
      assertThatThrownBy(() -> store.eval("error('no')", key))
          .isInstanceOf(CommandRefusedException.class)
          .hasMessageContaining("user_script:1: no");
      try (HeldLock held = store.lock(key.get(0)).acquire()) {
        assertThat(held.fenced().eval(Script.of("return #KEYS"), key).asLong()).isOne();
      }
    }
  }

  @Test
  void runawayScriptsGetErrorsAndReplicasAgreeAlsoAfterReplayingThem() {
    Map<String, String> runaways =
        Map.of(
            "while true do pcall(error) n = n + 1 if n % 9999 == 0 then note() end end",
            "instructions",
            "local t = {} while true do n = n + 1 t[n] = ('x'):rep(99999) .. n note() end",
            "bytes of memory",
            "local function f() n = n + 1 note() pcall(tostring, {}) return 1 + f() end f()",
            "stack overflow");
    String prelude =
        """
        local n = 0
        local function note()
          local facts = {n, math.random(), tostring({}), gcinfo(), redis.call('TIME')}
          redis.call('SET', KEYS[1], cjson.encode(facts))
        end
        """;
    runaways.forEach(
        (source, error) -> {
          Resp reply = cluster.node(0).call("EVAL", prelude + source, "1", error);
          assertThat(reply.isError()).isTrue();
          assertThat(reply.toString()).contains(error);
          assertThat(cluster.node(1).call("EXISTS", error).asLong()).isOne();
        });
    String digest = cluster.node(0).call("SCRIPT", "LOAD", "return 'alive'").asText();
    String before = agreedDigest();

    cluster.nodes().forEach(ClusterNode::kill);
    cluster.nodes().forEach(ClusterNode::start);
    cluster.awaitReady();
    assertThat(cluster.node(2).call("EVALSHA", digest, "1", "k").asText()).isEqualTo("alive");
    await().atMost(Poll.PATIENCE).until(() -> digests().equals(Set.of(before)));
  }

  private static String agreedDigest() {
    return await()
        .atMost(Poll.PATIENCE)
        .until(ScriptsIT::digests, all -> all.size() == 1)
        .iterator()
        .next();
  }

  private static Set<String> digests() {
    return cluster.nodes().stream()
        .map(node -> node.call("DEBUG", "DIGEST").asText())
        .collect(Collectors.toSet());
  }
}
