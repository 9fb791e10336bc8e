package io.redoubt.it.clients;

import static io.redoubt.it.clients.ClientsIT.PASSWORD;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.protocol.ProtocolVersion;
import io.lettuce.core.pubsub.RedisPubSubAdapter;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import io.redoubt.it.harness.Cluster;
import io.redoubt.it.harness.ClusterNode;
import io.redoubt.it.harness.Poll;
import io.redoubt.it.harness.Ports;
import io.redoubt.it.harness.Resp;
import io.redoubt.it.harness.RespClient;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisPubSub;
import redis.clients.jedis.RedisProtocol;

/** Publishers and subscribers on different nodes. */
abstract class PubSubCases {
  private final Cluster cluster;

  PubSubCases(Cluster cluster) {
    this.cluster = cluster;
  }

  @Test
  void pipelinedMessagesAreCountedOnAllNodesAndArriveInOrder() {
    List<String> payloads = IntStream.range(0, 2000).mapToObj(Integer::toString).toList();
    try (RespClient near = connect(0);
        RespClient far = connect(1);
        RespClient byPattern = connect(2);
        RespClient publisher = connect(0)) {
      near.call("SUBSCRIBE", "ordered");
      far.call("SUBSCRIBE", "ordered");
      byPattern.call("PSUBSCRIBE", "order*");
      assertThat(publisher.call("PUBSUB", "CHANNELS", "order*")).hasToString("*[$ordered]");
      assertThat(publisher.call("PUBSUB", "NUMSUB", "ordered")).hasToString("*[$ordered, :2]");
      assertThat(publisher.call("CLIENT", "LIST", "TYPE", "pubsub").asText())
          .contains("flags=P db=0 sub=1 psub=0 ssub=0 ");
      assertThat(publisher.call("INFO", "stats").asText()).contains("pubsub_channels:1\r\n");

      assertThat(
              publisher.pipeline(
                  payloads.stream().map(p -> List.of("PUBLISH", "ordered", p)).toList()))
          .containsOnly(Resp.integer(3));
      for (String payload : payloads) {
        assertThat(near.read()).isEqualTo(Resp.command("message", "ordered", payload));
        assertThat(far.read()).isEqualTo(Resp.command("message", "ordered", payload));
        assertThat(byPattern.read())
            .isEqualTo(Resp.command("pmessage", "order*", "ordered", payload));
      }
    }
  }

  @Test
  void aMessageComesOnceAndAfterTheWriteBeforeIt() {
    String script = "return redis.call('publish', 'written', redis.call('incr', KEYS[1]))";
    try (RespClient subscriber = connect(1);
        RespClient writer = connect(0);
        RespClient reader = connect(2)) {
      subscriber.call("SUBSCRIBE", "written");
      for (int group = 0; group < cluster.groups(); group++) {
        String key = cluster.tagOf(group) + "written";
        for (int value = 1; value <= 20; value++) {
          boolean byScript = value % 2 == 0;
          if (byScript) {
            writer.send("EVAL", script, "1", key);
          } else {
            writer.sendAll(
                List.of(List.of("INCR", key), List.of("PUBLISH", "written", "" + value)));
          }
          assertThat(subscriber.read()).isEqualTo(Resp.command("message", "written", "" + value));
          assertThat(reader.call("GET", key).asLong()).isEqualTo(value);
          assertThat(writer.read().asLong()).isEqualTo(byScript ? 0 : value);
          if (!byScript) {
            assertThat(writer.read()).isEqualTo(Resp.integer(1));
          }
        }
      }
      assertThat(writer.call("EVAL_RO", "return redis.call('publish', 'a', 'b')", "0").text())
          .startsWith("ERR Write commands are not allowed from read-only scripts");
    }
  }

  @Test
  void aSubscriberThatDoesNotReadIsCutOff() {
    String megabyte = "x".repeat(1 << 20);
    try (RespClient deaf = connect(0);
        RespClient publisher = connect(0)) {
      deaf.call("SUBSCRIBE", "flood");
      long accepted =
          IntStream.range(0, 64)
              .takeWhile(i -> publisher.call("PUBLISH", "flood", megabyte).asLong() == 1)
              .count();
      assertThat(accepted).isBetween(16L, 63L);
      assertThat(publisher.call("PUBLISH", "flood", megabyte.repeat(7))).isEqualTo(Resp.integer(0));
      assertThat(publisher.call("PUBLISH", "flood", megabyte.repeat(7) + "x").text())
          .startsWith("ERR a channel may have");
    }
  }

  @ParameterizedTest
  @EnumSource
  void jedis(RedisProtocol protocol) {
    List<String> heard = new ArrayList<>();
    try (Jedis subscriber = LibraryCases.jedis(cluster.node(0), protocol, PASSWORD);
        Jedis publisher = LibraryCases.jedis(cluster.node(1), protocol, PASSWORD)) {
      subscriber.subscribe(
          new JedisPubSub() {
            @Override
            public void onSubscribe(String channel, int subscriptions) {
              heard.add("receivers " + publisher.publish(channel, "hello"));
            }

            @Override
            public void onMessage(String channel, String message) {
              heard.add(channel + " " + message);
              unsubscribe();
            }
          },
          "jedis");
      assertThat(heard).containsExactly("receivers 1", "jedis hello");
      assertThat(subscriber.echo("free again")).isEqualTo("free again");
    }
  }

  @ParameterizedTest
  @EnumSource
  void lettuce(ProtocolVersion protocol) throws InterruptedException {
    BlockingQueue<String> heard = new LinkedBlockingQueue<>();
    RedisURI uri =
        RedisURI.Builder.redis(Ports.HOST, cluster.node(2).port()).withPassword(PASSWORD).build();
    try (RedisClient client = RedisClient.create(uri);
        RespClient publisher = connect(0)) {
      client.setOptions(ClientOptions.builder().protocolVersion(protocol).build());
      StatefulRedisPubSubConnection<String, String> connection = client.connectPubSub();
      connection.addListener(
          new RedisPubSubAdapter<>() {
            @Override
            public void message(String pattern, String channel, String message) {
              heard.add(pattern + " " + message);
            }

            @Override
            public void smessage(String channel, String message) {
              heard.add(channel + " " + message);
            }
          });
      connection.sync().psubscribe("lett*");
      connection.sync().ssubscribe("lettuce");
      publisher.call("PUBLISH", "lettuce", "plain");
      publisher.call("SPUBLISH", "lettuce", "sharded");
      assertThat(heard.poll(Poll.PATIENCE.toSeconds(), SECONDS)).isEqualTo("lett* plain");
      assertThat(heard.poll(Poll.PATIENCE.toSeconds(), SECONDS)).isEqualTo("lettuce sharded");
      connection.sync().punsubscribe("lett*");
    }
  }

  private RespClient connect(int index) {
    ClusterNode node = cluster.node(index);
    RespClient client = node.connect();
    assertThat(client.call("AUTH", PASSWORD)).isEqualTo(Resp.OK);
    return client;
  }
}
