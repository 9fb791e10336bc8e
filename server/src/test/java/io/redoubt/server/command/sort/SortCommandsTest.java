package io.redoubt.server.command.sort;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.proto.slot.Slots;
import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Context;
import io.redoubt.server.command.DataCommands;
import io.redoubt.server.command.GroupState;
import io.redoubt.server.command.Limits;
import io.redoubt.server.command.TestGroups;
import io.redoubt.server.keyspace.Keyspace;
import java.util.BitSet;
import java.util.SplittableRandom;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SortCommandsTest {
  private final TestGroups store = new TestGroups(1);

  @BeforeEach
  void fill() {
    store.call("RPUSH ids 3 10 1 2");
    store.call("MSET w1 9 w2 -4 w3 9");
    store.call("HSET user1 name ada");
    store.call("HSET user3 name bo");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      SORT ids                               | 1 2 3 10
      SORT_RO ids ALPHA DESC                 | 3 2 10 1
      SORT ids LIMIT 1 2                     | 2 3
      SORT ids LIMIT -5 9223372036854775807  | 1 2 3 10
      SORT ids BY w*                         | 2 10 1 3
      SORT ids BY nosort DESC LIMIT 0 3      | 2 1 10
      SORT ids BY user*->name ALPHA          | 10 2 1 3
      SORT ids LIMIT 0 2 GET # GET user*->name | 1 ada 2 nil
      SORT ids LIMIT 0 1 GET user* GET w*->x GET w1 | nil nil nil
      """)
  void optionsPickAndOrderTheResults(String line, String expected) {
    assertThat(words(line)).isEqualTo(expected);
  }

  @Test
  void storeReplacesItsKeyAndAnEmptyResultRemovesIt() {
    store.call("SET out old EX 100");

    assertThat(store.call("SORT ids GET w* STORE out")).isEqualTo(Reply.of(4));
    assertThat(words("LRANGE out 0 -1")).isEqualTo("9 -4 9 ");
    assertThat(store.call("TTL out")).isEqualTo(Reply.of(-1));
    assertThat(store.call("SORT absent STORE out")).isEqualTo(Reply.ZERO);
    assertThat(store.call("EXISTS out")).isEqualTo(Reply.ZERO);
  }

  @Test
  void aRefusedSortStoresNothing() {
    assertThat(store.call("SORT ids BY user*->name STORE out"))
        .isEqualTo(new Reply.Refusal("ERR One or more scores can't be converted into double"));
    assertThat(store.call("SORT_RO ids STORE out")).isEqualTo(CommandException.syntax().reply());
    assertThat(store.call("SORT user1 STORE out")).isInstanceOf(Reply.Refusal.class);
    assertThat(store.call("EXISTS out")).isEqualTo(Reply.ZERO);
  }

  @ParameterizedTest
  @CsvSource({"SORT ids STORE out", "SORT ids BY w* STORE ids", "SORT ids GET w* STORE ids"})
  void aKeyOfAnotherGroupIsRefused(String line) {
    BitSet slots = new BitSet();
    slots.set(Slots.of(Bytes.utf8("ids")));
    Keyspace keyspace = store.keyspace(0);
    Context context =
        new Context(
            GroupState.around(keyspace),
            new Limits(0, 1 << 20, 1 << 20, 1 << 20),
            slots,
            new SplittableRandom(1));
    Args args = TestGroups.args(line);
    keyspace.beginEntry(100, keyspace.now());
    Reply reply = context.run(DataCommands.TABLE.lookup(args), 0, args);
    keyspace.end();

    assertThat(reply).isEqualTo(CommandException.crossesGroups("sort").reply());
    assertThat(words("LRANGE ids 0 -1")).isEqualTo("3 10 1 2");
  }

  private String words(String line) {
    return TestGroups.items(store.call(line)).stream()
        .map(item -> item instanceof Reply.Bulk bulk ? bulk.bytes().toString() : "nil")
        .collect(joining(" "));
  }
}
