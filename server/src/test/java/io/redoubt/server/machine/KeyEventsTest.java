package io.redoubt.server.machine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.google.common.base.Splitter;
import io.redoubt.proto.slot.Slots;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.server.command.Limits;
import io.redoubt.server.keyspace.EventFilter;
import io.redoubt.server.keyspace.EvictionPolicy;
import io.redoubt.server.keyspace.ExpirySweep;
import io.redoubt.server.value.EncodingLimits;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyEventsTest {
  private static final long ROOMY = 1 << 20;

  private final TestLog log = new TestLog();
  private final TestOrigin client = new TestOrigin(log);

  private void configure(String events, long memoryBytes) {
    BitSet slots = new BitSet();
    slots.set(0, Slots.COUNT);
    Limits limits =
        new Limits(
            log.machine.configVersion() + 1,
            memoryBytes,
            ROOMY,
            1 << 20,
            EvictionPolicy.ALLKEYS_LRU,
            EncodingLimits.DEFAULT);
    log.apply(new Step.Configure(new GroupConfig(limits, slots, EventFilter.parse(events))));
  }

  private void run(String commands) {
    Splitter.on("; ").split(commands).forEach(client::call);
  }

  private List<String> published() {
    return log.machine.takePublished().stream()
        .map(message -> message.channel() + " " + message.payload())
        .toList();
  }

  private String events() {
    return String.join(", ", published()).replace("__keyevent@0__:", "");
  }

  @ParameterizedTest(name = "{1}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          DEL k                  | SET k v EX 9                  | new k, set k, expire k
          SET k v EX 9           | SET k w KEEPTTL; PERSIST k    | set k, persist k
          SET k v                | SET k w PXAT 1                | set k, expire k, expired k
          SET k v                | EXPIRE k -1                   | del k
          MSET a 1 b 2           | RENAME a b                    | new b, rename_from a, rename_to b
          MSET a 1 b 2           | COPY a b REPLACE              | new b, copy_to b
          SET k 1                | DECR k; SETBIT k 0 1          | incrby k, setbit k
          RPUSH a x              | LMOVE a b LEFT RIGHT          | new b, rpush b, lpop a, del a
          RPUSH a x              | RPOPLPUSH a a                 | lpush a, rpop a
          SADD a x; SADD b x     | SMOVE a b x                   | srem a, del a
          SADD a x               | SPOP a 5                      | spop a, del a
          SET b v                | SINTERSTORE b a; SORT a STORE b | del b
          HSET h f v             | HINCRBY h n 1; HDEL h f n     | hincrby h, hdel h, del h
          ZADD z 1 m             | ZINCRBY z 1 m; ZPOPMAX z      | zincr z, zpopmax z, del z
          SET k v                | EVAL redis.call('del','k') 0  | del k
          SET k v                | SETNX k w; GETEX k PERSIST; SETBIT k 0 0; FLUSHALL | ''
          ZADD z 1 m; SADD s m   | ZADD z 1 m; ZREM z n; SADD s m; SMOVE s s m; SPOP s 0 | ''
          """)
  void writesAnnounceWhatTheyDid(String before, String commands, String expected) {
    run(before);
    assertThat(published()).isEmpty();
    configure("EAn", ROOMY);
    run(commands);
    assertThat(events()).isEqualTo(expected);
  }

  @Test
  void theSettingPicksEventsAndChannels() {
    configure("KEl", ROOMY);
    run("SET s v; LPUSH k v; DEL k");
    assertThat(published()).containsExactly("__keyspace@0__:k lpush", "__keyevent@0__:lpush k");
    configure("A", ROOMY);
    run("LPUSH k v");
    assertThat(published()).isEmpty();
  }

  @Test
  void channelsNameTheDatabaseThatHoldsTheKeyNow() {
    configure("Kg", ROOMY);
    run("SET k v; SWAPDB 0 3; SET m v; MOVE m 3");
    assertThat(published())
        .containsExactly("__keyspace@0__:m move_from", "__keyspace@3__:m move_to");
  }

  @Test
  void aKeyExpiresOnceWhetherAWriteOrTheSweepMeetsIt() {
    run("SET written v PX 5; SET unread v PX 5");
    configure("Exn", ROOMY);
    log.time += 6;
    run("SET written w");
    Step sweep = new Step.Expire(new ExpirySweep().run(log.machine.keyspace(), log.time).keys());
    log.apply(sweep);
    log.apply(sweep);
    assertThat(events()).isEqualTo("expired written, new written, expired unread");
  }

  @Test
  void aWokenPopIsAnnouncedAfterThePushThatWokeIt() {
    configure("EA", ROOMY);
    TestOrigin waiter = new TestOrigin(log);
    log.apply(new Step.Attend(waiter.session, true));
    assertThat(waiter.call("BLMOVE a b LEFT LEFT 0")).startsWith("parked");
    run("RPUSH a x");
    assertThat(events()).isEqualTo("rpush a, lpush b, lpop a, del a");
  }

  @Test
  void evictionIsAnnounced() {
    run("SET k v");
    configure("EA", 1);
    log.apply(log.machine.planEviction());
    assertThat(events()).isEqualTo("evicted k");
  }

  @Test
  void aRestoreKeepsTheSettingAndAnnouncesNothing() {
    run("SET k v");
    configure("En", ROOMY);
    List<Bytes> parts = new ArrayList<>();
    log.machine.capture().rest().accept(parts::add);
    var saved = log.machine.keyspace().database(0);
    log.machine =
        Machine.restore(
            TestLog.HASHER,
            parts.iterator(),
            (database, store) -> {
              if (store == 1) {
                saved.forEachStored((key, value, due) -> database.restore(key, value, due, 0));
              }
            });
    run("MSET k w fresh v");
    assertThat(events()).isEqualTo("new fresh");
  }

  @ParameterizedTest
  @CsvSource({"'', ''", "KEA, AKE", "nKgg, gnK", "mEKdtexzhsl$g, AKEm", "KnA, AnK"})
  void theSettingHasOneSpelling(String typed, String shown) {
    assertThat(EventFilter.parse(typed).setting()).isEqualTo(shown);
  }

  @Test
  void anUnknownLetterIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> EventFilter.parse("Ka"))
        .withMessageStartingWith("Invalid event class character");
  }
}
