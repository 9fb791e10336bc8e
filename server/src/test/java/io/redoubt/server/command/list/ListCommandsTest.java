package io.redoubt.server.command.list;

import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.TestGroups;
import org.junit.jupiter.api.Test;

class ListCommandsTest {
  private final TestGroups store = new TestGroups(1);

  @Test
  void aListOfOneKeepsItsDeadlineAsItTurns() {
    store.call("RPUSH k", Bytes.wrap(new byte[100]));
    store.call("EXPIRE k 50");
    store.call("RPOPLPUSH k k");

    assertThat(store.call("TTL k")).isEqualTo(Reply.of(50));
    assertThat(store.call("LLEN k")).isEqualTo(Reply.ONE);
  }

  @Test
  void aMoveToAnotherTypeTakesNothing() {
    store.call("RPUSH k", Bytes.wrap(new byte[100]));
    store.call("SET text x");

    assertThat(store.call("LMOVE k text LEFT LEFT")).isInstanceOf(Reply.Refusal.class);
    assertThat(store.call("LLEN k")).isEqualTo(Reply.ONE);
  }

  @Test
  void aPopWhoseReplyIsTooLargeTakesNothing() {
    for (int i = 0; i < 3; i++) {
      store.call("RPUSH k", Bytes.wrap(new byte[400_000]));
    }

    assertThat(store.call("LPOP k 3")).isInstanceOf(Reply.Refusal.class);
    assertThat(TestGroups.items(store.call("RPOP k 2"))).hasSize(2);
    assertThat(store.call("LLEN k")).isEqualTo(Reply.ONE);
  }
}
