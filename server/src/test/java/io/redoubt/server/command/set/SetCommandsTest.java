package io.redoubt.server.command.set;

import static io.redoubt.server.command.TestGroups.items;
import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.Limits;
import io.redoubt.server.command.TestGroups;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a comparison with Redis cannot show: fair picks, large sets and the memory limits. */
class SetCommandsTest {
  private final TestGroups store =
      new TestGroups(1, new Limits(0, 1_000_000, 200_000, TestGroups.MAX_STRING_BYTES));

  @ParameterizedTest
  @CsvSource({"20, 5", "20, -5", "200, 10", "200, 150", "200, -50"})
  void picksAreFairAndDistinctUnlessTheCountIsNegative(int size, int count) {
    fill("s", 0, size);
    Map<Reply, Integer> times = new HashMap<>();
    for (int turn = 0; turn < 500 * size / Math.abs(count); turn++) {
      List<Reply> picks = items(store.call("SRANDMEMBER s " + count));
      assertThat(count < 0 ? picks : Set.copyOf(picks)).hasSize(Math.abs(count));
      picks.forEach(pick -> times.merge(pick, 1, Integer::sum));
    }

    assertThat(times.values()).hasSize(size).allSatisfy(n -> assertThat(n).isBetween(400, 600));
  }

  @Test
  void poppingGivesEachMemberOnceAndThenRemovesTheKey() {
    fill("s", 0, 5000);
    List<Reply> popped = new ArrayList<>();
    for (int turn = 0; turn < 51; turn++) {
      popped.add(store.call("SPOP s"));
      popped.addAll(items(store.call("SPOP s 98")));
    }

    assertThat(popped).hasSize(5000).doesNotHaveDuplicates();
    assertThat(store.call("EXISTS s")).isEqualTo(Reply.ZERO);
  }

  @ParameterizedTest
  @CsvSource({
    "SINTERCARD 2 a b, 1000",
    "SINTERCARD 2 a b LIMIT 300, 300",
    "SINTERSTORE a a b a, 1000",
    "SUNIONSTORE a a b missing, 5000",
    "SDIFFSTORE a a b, 2000",
    "SDIFFSTORE a a b a, 0",
    "SDIFFSTORE a a 0 1 2 3 4, 2995"
  })
  void largeSetsCombine(String line, long size) {
    fill("a", 0, 3000);
    fill("b", 2000, 5000);
    IntStream.range(0, 5).forEach(n -> fill(Integer.toString(n), n, n + 1));

    assertThat(store.call(line)).isEqualTo(Reply.of(size));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SRANDMEMBER big -9223372036854775807",
        "HRANDFIELD hash -4611686018427387903 WITHVALUES",
        "SPOP big 3000",
        "SPOP big 40000",
        "SMEMBERS big",
        "SSCAN big 0 COUNT 40000",
        "SUNION big missing",
        "SINTERSTORE hash big",
        "SUNIONSTORE hash big",
        "SDIFFSTORE hash big"
      })
  void whatCannotFitIsRefusedBeforeAnyChange(String line) {
    fill("big", 0, 40_000);
    store.call("HSET hash f v");
    long footprint = store.keyspace(0).footprint();

    assertThat(((Reply.Refusal) store.call(line)).text()).startsWith("OOM");
    assertThat(store.keyspace(0).footprint()).isEqualTo(footprint);
    assertThat(store.call("SCARD big")).isEqualTo(Reply.of(40_000));
  }

  private void fill(String key, int from, int to) {
    store.call(
        IntStream.range(from, to)
            .mapToObj(n -> " m" + n)
            .collect(Collectors.joining("", "SADD " + key, "")));
  }
}
