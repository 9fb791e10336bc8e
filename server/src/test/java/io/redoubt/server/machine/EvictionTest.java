package io.redoubt.server.machine;

import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.proto.origin.Answer;
import io.redoubt.proto.origin.Request;
import io.redoubt.proto.slot.Slots;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.Limits;
import io.redoubt.server.keyspace.EvictionPolicy;
import io.redoubt.server.value.EncodingLimits;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A leader that plans evictions, and a follower that has seen no reads and only applies them. */
class EvictionTest {
  private static final int LIMIT = 300_000;
  private static final String VALUE = "v".repeat(100);

  private final TestLog leader = new TestLog();
  private final TestLog follower = new TestLog();
  private long session;
  private long number;

  private Answer log(Step step) {
    follower.time = leader.time += 20;
    Answer answer = leader.apply(step);
    assertThat(follower.apply(step)).isEqualTo(answer);
    return answer;
  }

  private void start(EvictionPolicy policy) {
    BitSet slots = new BitSet();
    slots.set(0, Slots.COUNT);
    log(
        new Step.Configure(
            new GroupConfig(
                new Limits(2, LIMIT, 1 << 20, 1 << 20, policy, EncodingLimits.DEFAULT), slots)));
    session = ((Answer.Opened) log(new Step.FromOrigin(new Request.Open(0)))).session();
  }

  /** As an origin and a leader would between them. */
  private Reply write(String command) {
    for (int attempt = 0; attempt < 3; attempt++) {
      number++;
      Request batch =
          new Request.Write(session, number, number - 1, TestLog.pack("1 " + command), false);
      Reply reply = ((Answer.Replies) log(new Step.FromOrigin(batch))).replies().get(0);
      while (leader.machine.needsEviction()) {
        log(leader.machine.planEviction());
      }
      if (!(reply instanceof Reply.Failure)) {
        return reply;
      }
    }
    throw new AssertionError("no room was made for " + command);
  }

  private boolean read(String key) {
    ReadBatch batch = new ReadBatch(TestLog.pack("1 GET " + key));
    leader.machine.reader().read(batch, () -> leader.time, new SeededRandom(1), false);
    return !batch.answer().equals(new Answer.Replies(List.of(Reply.NIL)));
  }

  private long survivors(String prefix, int count) {
    return IntStream.range(0, count).filter(n -> read(prefix + n)).count();
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "NOEVICTION")
  void writesGoOnWithinTheLimitAndThePolicyKeepsWhatItShould(EvictionPolicy policy) {
    start(policy);
    for (int n = 0; n < 100; n++) {
      write("SET lasting" + n + " " + VALUE);
      write("SET hot" + n + " " + VALUE + " EX 100000");
      write("SET late" + n + " " + VALUE + " EX 900000");
    }
    for (int n = 0; n < 12_000; n++) {
      assertThat(write("SET cold" + n + " " + VALUE + " EX 200000")).isEqualTo(Reply.OK);
      read("hot" + n % 100);
      assertThat(leader.machine.keyspace().footprint()).isLessThanOrEqualTo(LIMIT);
    }

    String name = policy.setting();
    assertThat(leader.machine.keyspace().footprint()).isGreaterThan(LIMIT * 95L / 100);
    assertThat(follower.digest()).isEqualTo(leader.digest());
    assertThat(survivors("lasting", 100) == 100)
        .as("keeps keys with no deadline")
        .isEqualTo(name.startsWith("volatile"));
    assertThat(survivors("hot", 100) > 95)
        .as("keeps keys in use")
        .isEqualTo(name.endsWith("lru") || name.endsWith("lfu"));
    assertThat(survivors("late", 100) > 95)
        .as("keeps late deadlines")
        .isEqualTo(name.endsWith("ttl"));
  }

  @ParameterizedTest
  @EnumSource(names = {"NOEVICTION", "VOLATILE_LRU"})
  void withNothingToEvictAFullGroupRefusesWritesAndServesTheRest(EvictionPolicy policy) {
    start(policy);
    assertThat(write("SETRANGE big 280000 x")).isEqualTo(Reply.of(280_001));
    write("APPEND small " + "x".repeat(250));

    assertThat(write("SETRANGE more 30000 x").toString()).contains("OOM");
    assertThat(read("big")).isTrue();
    assertThat(write("DEL big")).isEqualTo(Reply.ONE);
    assertThat(write("SETRANGE more 30000 x")).isEqualTo(Reply.of(30_001));
  }

  @Test
  void aCommandIsRefusedRatherThanLoseItsOwnSource() {
    start(EvictionPolicy.ALLKEYS_LRU);
    write("SETRANGE source 160000 x");

    assertThat(write("COPY source copy").toString()).contains("OOM");
    assertThat(read("source")).isTrue();
  }

  @Test
  void roomIsNotMadeTwiceForOneWrite() {
    start(EvictionPolicy.ALLKEYS_LRU);
    IntStream.range(0, 3000).forEach(n -> write("SET k" + n + " " + VALUE));
    Bytes large = TestLog.pack("1 SETRANGE large 160000 x");
    assertThat(
            log(new Step.FromOrigin(new Request.Write(session, ++number, number - 1, large, false)))
                .toString())
        .contains("TRYAGAIN");
    // The write comes again when it just fits, before the leader has reached its aim.
    log(new Step.Evict(LIMIT - 163_000, leader.machine.planEviction().keys()));
    while (leader.machine.keyspace().footprint() > LIMIT - 163_000) {
      log(new Step.Evict(LIMIT - 163_000, leader.machine.planEviction().keys()));
    }

    assertThat(write("SETRANGE large 160000 x")).isEqualTo(Reply.of(160_001));
    assertThat(read("large")).isTrue();
    assertThat(leader.machine.keyspace().size()).isGreaterThan(700);
  }

  @Test
  void roomIsMadeForALargeWriteButNotForOneThatCanNeverFit() {
    start(EvictionPolicy.ALLKEYS_LRU);
    IntStream.range(0, 3000).forEach(n -> write("SET k" + n + " " + VALUE));
    long keys = leader.machine.keyspace().size();

    assertThat(write("SETRANGE huge " + LIMIT + " x").toString()).contains("OOM");
    assertThat(leader.machine.keyspace().size()).isEqualTo(keys);
    assertThat(write("SETRANGE large 150000 x")).isEqualTo(Reply.of(150_001));
    assertThat(leader.machine.keyspace().size()).isBetween(keys / 3, keys / 2 + 50);
  }
}
