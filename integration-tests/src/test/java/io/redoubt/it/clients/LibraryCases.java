package io.redoubt.it.clients;

import static io.redoubt.it.clients.ClientsIT.PASSWORD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisFuture;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.models.command.CommandDetail;
import io.lettuce.core.models.command.CommandDetailParser;
import io.lettuce.core.protocol.ProtocolVersion;
import io.redoubt.it.harness.Cluster;
import io.redoubt.it.harness.ClusterNode;
import io.redoubt.it.harness.Poll;
import io.redoubt.it.harness.Ports;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Pipeline;
import redis.clients.jedis.RedisProtocol;
import redis.clients.jedis.exceptions.JedisAccessControlException;
import redis.clients.jedis.params.SetParams;

/** Jedis and Lettuce, unmodified, through every node. */
abstract class LibraryCases {
  private static final int PIPELINED = 1500;

  private final Cluster cluster;
  private final List<String> tags;

  LibraryCases(Cluster cluster) {
    this.cluster = cluster;
    tags = IntStream.range(0, cluster.groups()).mapToObj(cluster::tagOf).toList();
  }

  @ParameterizedTest
  @EnumSource
  void jedis(RedisProtocol protocol) {
    for (ClusterNode node : cluster.nodes()) {
      try (Jedis jedis = jedis(node, protocol, PASSWORD)) {
        jedis.flushDB();
        assertThat(jedis.set("city", "Tromsø", SetParams.setParams().nx().ex(1000)))
            .isEqualTo("OK");
        assertThat(jedis.get("city")).isEqualTo("Tromsø");
        assertThat(jedis.get("missing")).isNull();
        assertThatThrownBy(() -> jedis.incr("city")).hasMessageContaining("not an integer");
        assertThat(jedis.info()).contains("redis_version:7.2.4", "db5:keys=1,expires=1,");
        assertThat(jedis.configGet("*"))
            .containsEntry("port", "" + node.port())
            .doesNotContainValue(PASSWORD);
        assertThat(jedis.clientInfo()).contains("name=tester ", "db=5 ", "lib-name=jedis");
        assertThat(jedis.commandInfo("mset").get("mset").getStep()).isEqualTo(2);
        assertThat(jedis.commandDocs("get").get("get").getGroup()).isEqualTo("string");

        Pipeline pipeline = jedis.pipelined();
        List<Object> expected = new ArrayList<>();
        for (int i = 0; i < PIPELINED; i++) {
          String key = keyFor(i);
          pipeline.set(key, "" + i);
          pipeline.incr(key);
          pipeline.get(key);
          expected.addAll(List.of("OK", i + 1L, "" + (i + 1)));
        }
        assertThat(pipeline.syncAndReturnAll()).isEqualTo(expected);
      }
    }
  }

  @Test
  void jedisIsToldOfAWrongPassword() {
    assertThatThrownBy(() -> jedis(cluster.node(0), RedisProtocol.RESP3, "guess").ping())
        .isInstanceOf(JedisAccessControlException.class)
        .hasMessageStartingWith("WRONGPASS");
  }

  @ParameterizedTest
  @EnumSource
  void lettuce(ProtocolVersion protocol) throws Exception {
    try (RedisClient client = RedisClient.create()) {
      client.setOptions(ClientOptions.builder().protocolVersion(protocol).build());
      for (ClusterNode node : cluster.nodes()) {
        RedisURI uri =
            RedisURI.Builder.redis(Ports.HOST, node.port())
                .withPassword(PASSWORD)
                .withDatabase(6)
                .build();
        try (StatefulRedisConnection<String, String> connection = client.connect(uri)) {
          RedisCommands<String, String> redis = connection.sync();
          redis.flushdb();
          assertThat(redis.setGet("city", "Oslo")).isNull();
          assertThat(redis.keys("*")).containsExactly("city");
          assertThat(redis.configGet("databases")).containsEntry("databases", "16");
          assertThat(CommandDetailParser.parse(redis.command()))
              .extracting(CommandDetail::getName)
              .contains("get", "client")
              .hasSize(Math.toIntExact(redis.commandCount()));

          List<RedisFuture<Long>> sums =
              IntStream.range(0, PIPELINED)
                  .mapToObj(i -> connection.async().incr(keyFor(i)))
                  .toList();
          for (int i = 0; i < PIPELINED; i++) {
            assertThat(sums.get(i).get()).isEqualTo(i % 100 + 1);
          }
        }
      }
    }
  }

  /** A new key, in the next group, for every hundred commands. */
  private String keyFor(int index) {
    return tags.get(index / 100 % tags.size()) + index / 100;
  }

  static Jedis jedis(ClusterNode node, RedisProtocol protocol, String password) {
    return new Jedis(
        Ports.HOST,
        node.port(),
        DefaultJedisClientConfig.builder()
            .protocol(protocol)
            .password(password)
            .database(5)
            .clientName("tester")
            .timeoutMillis(Math.toIntExact(Poll.PATIENCE.toMillis()))
            .build());
  }
}
