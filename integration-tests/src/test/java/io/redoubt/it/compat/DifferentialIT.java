package io.redoubt.it.compat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import io.redoubt.it.compat.RandomCommands.Keys;
import io.redoubt.it.harness.Cluster;
import io.redoubt.it.harness.RedisServer;
import io.redoubt.it.harness.RespClient;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Sends the same commands to a cluster and to Redis 7.2, and expects the same replies. Scripts take
 * turns among the nodes, so that most go through a follower.
 *
 * <p>{@link RandomCommands#chosenScripts} names the properties that choose the scripts.
 */
class DifferentialIT {
  @Nested
  class OneGroup extends Comparison {
    OneGroup() {
      super(1, Keys.FREE);
    }

    @Test
    void sideEffectsMatchRedis() {
      try (RedisServer redis = Reference.start()) {
        assertAll(
            RandomCommands.plainScripts(Keys.FREE, 1, 400)
                .map(SideEffects::new)
                .map(effects -> () -> effects.assertAlike(redis::connect, this::connect)));
      }
    }
  }

  @Nested
  class ThreeGroups extends Comparison {
    ThreeGroups() {
      super(3, Keys.TAGGED);
    }

    @Test
    void theTagsReachEveryGroup() {
      assertThat(Keys.TAGGED.tags).map(cluster::groupOf).containsExactlyInAnyOrder(0, 1, 2);
    }
  }

  @TestInstance(TestInstance.Lifecycle.PER_CLASS)
  abstract static class Comparison {
    private final int groups;
    private final Keys keys;
    Cluster cluster;
    private int turn;

    Comparison(int groups, Keys keys) {
      this.groups = groups;
      this.keys = keys;
    }

    @BeforeAll
    void startCluster() {
      cluster = Cluster.builder().groups(groups).start();
    }

    @AfterAll
    void stopCluster() {
      cluster.close();
    }

    @Test
    void randomCommandsMatchRedis() {
      try (RedisServer redis = Reference.start()) {
        assertAll(
            RandomCommands.chosenScripts(keys)
                .map(
                    script ->
                        () -> Probe.run(script, redis.connect()).assertRepeatedBy(connect())));
      }
    }

    /** The written scenarios and a random sample. These need no Redis. */
    @ParameterizedTest(name = "{0}")
    @MethodSource("io.redoubt.it.compat.RecordingIT#recorded")
    void repliesMatchTheRecording(Transcript redis) {
      redis.assertRepeatedBy(connect());
    }

    RespClient connect() {
      return cluster.node(turn++ % cluster.nodes().size()).connect();
    }
  }
}
