package io.redoubt.server.command.key;

import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.TestGroups;
import org.junit.jupiter.api.Test;

/** What the comparison with Redis cannot see, since it does not control the time. */
class DeadlinesTest {
  private final TestGroups store = new TestGroups(1);

  @Test
  void aKeyLivesThroughItsLastMillisecond() {
    store.call("SET k v PX 10");
    store.advance(10);
    assertThat(store.call("PTTL k")).isEqualTo(Reply.ZERO);
    store.advance(1);
    assertThat(store.call("PTTL k")).isEqualTo(Reply.of(-2));
  }

  @Test
  void secondsAreRoundedToTheNearest() {
    store.call("SETEX k 2 v");
    store.advance(500);
    assertThat(store.call("TTL k")).isEqualTo(Reply.of(2));
    store.advance(1);
    assertThat(store.call("TTL k")).isEqualTo(Reply.ONE);
  }

  @Test
  void anEqualDeadlineIsNeitherGreaterNorLess() {
    store.call("SETEX k 2 v");
    assertThat(store.call("EXPIRE k 2 GT")).isEqualTo(Reply.ZERO);
    assertThat(store.call("EXPIRE k 2 LT")).isEqualTo(Reply.ZERO);
  }

  @Test
  void anExpiredKeyPassesNothingOn() {
    store.call("SET k 5 PX 10");
    store.advance(11);
    assertThat(store.call("SET k 6 KEEPTTL GET")).isEqualTo(Reply.NIL);
    assertThat(store.call("TTL k")).isEqualTo(Reply.of(-1));
  }
}
