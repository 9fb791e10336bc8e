package io.redoubt.server.command;

import static io.redoubt.server.command.TestGroups.items;
import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.proto.slot.Slots;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A short command must not be able to take more memory than the limits allow. */
class MemoryLimitsTest {
  private final TestGroups store =
      new TestGroups(1, new Limits(0, 1_000_000, 100_000, TestGroups.MAX_STRING_BYTES));

  @BeforeEach
  void fillMostOfTheStore() {
    store.call("SETRANGE big 599999 x");
    store.call("SETRANGE small 9999 x");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SETRANGE new 536870911 x",
        "SETRANGE big 1100000 x",
        "SETBIT new 4294967295 1",
        "BITFIELD big SET u8 0 1 SET u8 4294967288 1",
        "BITOP NOT new big",
        "COPY big new",
        "MOVE big 1",
        "GET big",
        "GETDEL big",
        "GETEX big PX 5",
        "GETSET big x",
        "SET big x GET",
        "GETRANGE big 0 -1",
        "MGET small small small small small small small small small small small",
        "DUMP big",
        "LCS small small"
      })
  void isRefusedBeforeAnyChange(String line) {
    long lastChange = store.keyspace(0).slotChangedAt(Slots.of(Bytes.utf8("big")));
    long footprint = store.keyspace(0).footprint();

    assertOutOfMemory(store.call(line));
    assertThat(store.keyspace(0).footprint()).isEqualTo(footprint);
    assertThat(store.keyspace(0).slotChangedAt(Slots.of(Bytes.utf8("big")))).isEqualTo(lastChange);
  }

  @Test
  void aListOfKeysIsBounded() {
    IntStream.range(0, 3000).forEach(i -> store.call("SET key" + i + " 1"));
    assertOutOfMemory(store.call("KEYS *"));
    assertOutOfMemory(store.call("SCAN 0 COUNT 9223372036854775807"));
    assertThat(items(store.call("KEYS key29??"))).hasSize(100);
  }

  @Test
  void partsOfAStringTooLargeToSendCanBeRead() {
    assertThat(store.call("GETRANGE big -1 -1")).isEqualTo(Reply.text("x"));
    assertThat(store.call("BITCOUNT big")).isEqualTo(Reply.of(4));
  }

  @Test
  void aFullStoreStillReadsAndDeletes() {
    store.call("SET filler", Bytes.wrap(new byte[500_000]));
    assertOutOfMemory(store.call("INCR n"));
    assertThat(store.call("STRLEN big")).isEqualTo(Reply.of(600_000));
    assertThat(store.call("DEL big")).isEqualTo(Reply.ONE);
    assertThat(store.call("INCR n")).isEqualTo(Reply.ONE);
  }

  private static void assertOutOfMemory(Reply reply) {
    assertThat(reply)
        .isInstanceOfSatisfying(
            Reply.Refusal.class, refusal -> assertThat(refusal.text()).startsWith("OOM "));
  }
}
