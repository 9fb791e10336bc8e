package io.redoubt.server.command.key;

import static io.redoubt.server.command.TestGroups.args;
import static io.redoubt.server.command.TestGroups.bytes;
import static io.redoubt.server.command.TestGroups.items;
import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.DataCommands;
import io.redoubt.server.command.Gather;
import io.redoubt.server.command.TestGroups;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class DatabaseCommandsTest {
  private static final Reply DOWN = new Reply.Failure(Reply.Code.CLUSTERDOWN, "no leader");
  private static final Reply UNKNOWN = new Reply.Failure(Reply.Code.UNCERTAIN, "no answer");

  private final TestGroups store = new TestGroups(3);

  @Property(seed = "1", tries = 100)
  void aScanListsEachKeyOnce(
      @ForAll @Size(3) List<@IntRange(max = 40) Integer> sizes,
      @ForAll @IntRange(min = 1, max = 50) int count) {
    TestGroups groups = new TestGroups(3);
    List<Reply> keys = fill(groups, sizes);
    List<Reply> listed = new ArrayList<>();
    long cursor = 0;
    do {
      List<Reply> page = items(groups.call("SCAN " + cursor + " COUNT " + count));
      cursor = Long.parseLong(bytes(page.get(0)).toString());
      assertThat(cursor).isBetween(0L, 1L << 53);
      assertThat(items(page.get(1))).hasSizeLessThanOrEqualTo(count);
      listed.addAll(items(page.get(1)));
    } while (cursor != 0);
    assertThat(listed).containsExactlyInAnyOrderElementsOf(keys);
  }

  @Test
  void aSmallStoreIsListedInOneCall() {
    List<Reply> keys = fill(store, List.of(3, 0, 4));
    List<Reply> page = items(store.call("SCAN 0"));
    assertThat(page.get(0)).isEqualTo(Reply.text("0"));
    assertThat(items(page.get(1))).containsExactlyInAnyOrderElementsOf(keys);
  }

  @Property(seed = "1", tries = 200)
  void anInventedCursorIsHarmless(@ForAll long cursor) {
    TestGroups groups = new TestGroups(3);
    List<Reply> keys = fill(groups, List.of(2, 2, 2));
    assertThat(items(items(groups.call("SCAN " + cursor)).get(1))).isSubsetOf(keys);
    assertThat(items(items(groups.run(1, args("SCAN " + cursor)).join()).get(1))).isSubsetOf(keys);
  }

  @Test
  void randomKeyFavoursNoSmallGroup() {
    assertThat(store.call("RANDOMKEY")).isEqualTo(Reply.NIL);
    fill(store, List.of(1, 0, 9));
    List<Reply> drawn = Stream.generate(() -> store.call("RANDOMKEY")).limit(1000).toList();
    assertThat(drawn).doesNotContain(Reply.NIL);
    assertThat(Collections.frequency(drawn, Reply.text("0-0"))).isBetween(60, 140);
  }

  @Test
  void aWriteIsUncertainUnlessAllGroupsAgree() {
    assertThat(gather("FLUSHALL", Reply.OK, Reply.OK)).isEqualTo(Reply.OK);
    assertThat(gather("FLUSHALL", DOWN, DOWN)).isEqualTo(DOWN);
    assertThat(List.of(gather("FLUSHDB", DOWN, Reply.OK), gather("SWAPDB 0 1", DOWN, UNKNOWN)))
        .map(reply -> ((Reply.Failure) reply).code())
        .containsOnly(Reply.Code.UNCERTAIN);
  }

  @Test
  void aReadFailsIfAnyGroupDoes() {
    assertThat(gather("DBSIZE", Reply.ONE, DOWN)).isEqualTo(DOWN);
    Reply lastPage = Reply.array(Reply.text("0"), Reply.EMPTY_ARRAY);
    assertThat(gather("SCAN 0", lastPage, DOWN)).isEqualTo(DOWN);
  }

  private static Reply gather(String line, Reply... answers) {
    Gather.Groups groups =
        new Gather.Groups() {
          @Override
          public int count() {
            return answers.length;
          }

          @Override
          public CompletableFuture<Reply> run(int group, Args args) {
            return CompletableFuture.completedFuture(answers[group]);
          }
        };
    return DataCommands.TABLE.lookup(args(line)).gather().run(groups, args(line)).join();
  }

  private static List<Reply> fill(TestGroups groups, List<Integer> sizes) {
    List<Reply> keys = new ArrayList<>();
    for (int group = 0; group < sizes.size(); group++) {
      for (int i = 0; i < sizes.get(group); i++) {
        groups.run(group, args("SET " + group + "-" + i + " v")).join();
        keys.add(Reply.text(group + "-" + i));
      }
    }
    return keys;
  }
}
