package io.redoubt.it.sdk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redoubt.client.BitField;
import io.redoubt.client.BitField.Overflow;
import io.redoubt.client.BitOperation;
import io.redoubt.client.BitRange;
import io.redoubt.client.Codec;
import io.redoubt.client.Commands;
import io.redoubt.client.CopyOptions;
import io.redoubt.client.ExpireCondition;
import io.redoubt.client.Expiry;
import io.redoubt.client.KeyExpiry;
import io.redoubt.client.LcsMatches;
import io.redoubt.client.Redoubt;
import io.redoubt.client.Response;
import io.redoubt.client.RestoreOptions;
import io.redoubt.client.ScanOptions;
import io.redoubt.client.ScanPage;
import io.redoubt.client.SetOptions;
import io.redoubt.client.error.CommandRefusedException;
import io.redoubt.it.harness.Cluster;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Every method, with each node as the only seed. A blocking method runs its asynchronous twin. */
@ParameterizedClass(name = "seed {0}")
@ValueSource(ints = {0, 1, 2})
class SdkCommandsIT {
  private static final Duration HOUR = Duration.ofHours(1);
  private static final Instant FAR = Instant.parse("2200-01-01T00:00:00.123Z");

  private static Cluster cluster;

  private final String seed;
  private final Redoubt store;

  SdkCommandsIT(int node) {
    seed = cluster.node(node).grpcAddress();
    store = Redoubt.connect(seed);
  }

  @BeforeAll
  static void start() {
    cluster = Cluster.builder().start();
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @AfterEach
  void clear() {
    try (store) {
      store.flushall();
    }
  }

  @Test
  void setAndGet() {
    assertThat(store.get("k")).isEmpty();
    store.set("k", "Tromsø");
    assertThat(store.get("k")).contains("Tromsø");
    assertThat(store.set("k", "x", SetOptions.noExpiry().ifAbsent())).isFalse();
    assertThat(store.set("other", "x", SetOptions.noExpiry().ifPresent())).isFalse();
    assertThat(store.set("k", "a", SetOptions.expireAt(FAR).ifPresent())).isTrue();
    assertThat(store.setGet("k", "b", SetOptions.keepTtl())).contains("a");
    assertThat(store.expireTime("k").value()).contains(FAR);
    assertThat(store.set("k", "c", SetOptions.expireIn(HOUR))).isTrue();
    assertAboutAnHourLeft("k");
    assertThat(store.getset("k", "d")).contains("c");
    assertThat(store.setnx("k", "e")).isFalse();
    assertThat(store.getdel("k")).contains("d");
    assertThat(store.setnx("k", "")).isTrue();
    assertThat(store.get("k")).contains("");
  }

  @Test
  void expiry() {
    assertThat(store.ttl("k")).isEqualTo(new KeyExpiry<>(false, Optional.empty()));
    store.setex("k", HOUR, "v");
    assertAboutAnHourLeft("k");
    assertThat(store.getex("k", Expiry.never())).contains("v");
    assertThat(store.ttl("k")).isEqualTo(new KeyExpiry<>(true, Optional.empty()));
    assertThat(store.expire("k", HOUR, ExpireCondition.IF_SET)).isFalse();
    assertThat(store.expireAt("k", FAR, ExpireCondition.IF_NONE)).isTrue();
    assertThat(store.expireTime("k").value()).contains(FAR);
    assertThat(store.expire("k", HOUR, ExpireCondition.IF_LATER)).isFalse();
    assertThat(store.expire("k", HOUR, ExpireCondition.IF_SET, ExpireCondition.IF_SOONER)).isTrue();
    assertAboutAnHourLeft("k");
    assertThat(store.persist("k")).isTrue();
    assertThat(store.persist("k")).isFalse();
    assertThat(store.getex("k", Expiry.in(HOUR))).contains("v");
    assertAboutAnHourLeft("k");
    assertThat(store.getex("k", Expiry.at(Instant.ofEpochSecond(1)))).contains("v");
    assertThat(store.exists("k")).isFalse();
  }

  @Test
  void counters() {
    assertThat(store.incr("n")).isEqualTo(1);
    assertThat(store.incrby("n", 10)).isEqualTo(11);
    assertThat(store.decr("n")).isEqualTo(10);
    assertThat(store.decrby("n", 15)).isEqualTo(-5);
    assertThat(store.incrbyfloat("n", 0.25)).isEqualTo(-4.75);
    assertThat(store.incrbyfloat("large", 1e10)).isEqualTo(1e10);
    assertThatThrownBy(() -> store.incr("n"))
        .hasMessage("ERR value is not an integer or out of range")
        .isInstanceOfSatisfying(
            CommandRefusedException.class, e -> assertThat(e.code()).isEqualTo("ERR"));
    assertThatThrownBy(() -> store.async().incr("n").join())
        .hasCauseInstanceOf(CommandRefusedException.class);
  }

  @Test
  void partsOfStrings() {
    assertThat(store.append("{t}a", "red ")).isEqualTo(4);
    assertThat(store.setrange("{t}a", 4, "doubt")).isEqualTo(9);
    assertThat(store.strlen("{t}a")).isEqualTo(9);
    assertThat(store.getrange("{t}a", 4, -2)).isEqualTo("doub");
    store.set("{t}b", "re-doubt");
    assertThat(store.lcs("{t}a", "{t}b")).isEqualTo("redoubt");
    assertThat(store.lcsLength("{t}a", "{t}b")).isEqualTo(7);
    assertThat(store.lcsMatches("{t}a", "{t}b", 3))
        .isEqualTo(new LcsMatches(List.of(new LcsMatches.Match(4, 3, 5)), 7));
  }

  @Test
  void bitmaps() {
    assertThat(store.setbit("{t}a", 9, true)).isFalse();
    assertThat(store.setbit("{t}b", 1, true)).isFalse();
    assertThat(store.getbit("{t}a", 9)).isTrue();
    assertThat(store.bitop(BitOperation.OR, "{t}c", "{t}a", "{t}b")).isEqualTo(2);
    assertThat(store.bitcount("{t}c")).isEqualTo(2);
    assertThat(store.bitcount("{t}c", BitRange.bytes(-1, -1))).isEqualTo(1);
    assertThat(store.bitpos("{t}c", true)).hasValue(1);
    assertThat(store.bitpos("{t}c", true, 1)).hasValue(9);
    assertThat(store.bitpos("{t}c", true, BitRange.bits(2, 8))).isEmpty();

    BitField field = BitField.unsigned(4, 0);
    assertThat(
            store.bitfield(
                "f",
                field.set(14),
                field.incrby(5, Overflow.FAIL),
                field.incrby(5),
                field.set(99, Overflow.SAT)))
        .containsExactly(
            OptionalLong.of(0), OptionalLong.empty(), OptionalLong.of(3), OptionalLong.of(3));
    assertThat(store.bitfield("f", BitField.signed(4, 0).get()))
        .containsExactly(OptionalLong.of(-1));
  }

  @Test
  void severalKeys() {
    store.mset(Map.of("{t}a", "1", "{t}b", "2"));
    assertThat(store.msetnx(Map.of("{t}b", "x", "{t}c", "x"))).isFalse();
    assertThat(store.mget("{t}b", "{t}c")).containsExactly(Optional.of("2"), Optional.empty());
    assertThat(store.countExisting("{t}a", "{t}a", "{t}c")).isEqualTo(2);
    assertThat(store.touch("{t}a", "{t}c")).isEqualTo(1);
    assertThat(store.renamenx("{t}a", "{t}b")).isFalse();
    store.rename("{t}a", "{t}c");
    assertThat(store.copy("{t}c", "{t}b")).isFalse();
    assertThat(store.copy("{t}c", "{t}b", CopyOptions.defaults().replace())).isTrue();
    assertThat(store.get("{t}b")).contains("1");
    assertThat(store.del("{t}a", "{t}b")).isEqualTo(1);
    assertThat(store.unlink("{t}c")).isEqualTo(1);
  }

  @Test
  void keysOfDifferentGroupsGetTheServersAnswer() {
    String first = cluster.tagOf(0);
    String second = cluster.tagOf(1);
    assertThatThrownBy(() -> store.mset(new TreeMap<>(Map.of(first, "1", second, "2"))))
        .isInstanceOf(CommandRefusedException.class)
        .hasMessage(cluster.node(0).call("MSET", first, "1", second, "2").text());
    assertThat(store.dbsize()).isZero();
  }

  @Test
  void inspectingAndRestoring() {
    assertThat(store.type("k")).isEmpty();
    assertThat(store.dump("k")).isEmpty();
    assertThat(store.objectEncoding("k")).isEmpty();
    assertThat(store.objectFreq("k")).isEmpty();
    assertThat(store.objectIdletime("k")).isEmpty();
    store.set("k", "123456");
    assertThat(store.type("k")).contains("string");
    assertThat(store.objectEncoding("k")).contains("int");
    assertThat(store.objectRefcount("k")).hasValue(1);
    assertThat(store.objectIdletime("k").orElseThrow()).isLessThan(Duration.ofMinutes(10));

    byte[] dump = store.dump("k").orElseThrow();
    assertThatThrownBy(() -> store.restore("k", dump, RestoreOptions.noExpiry()))
        .hasMessageStartingWith("BUSYKEY");
    store.restore("k", dump, RestoreOptions.expireAt(FAR).replace().frequency(3));
    assertThat(store.expireTime("k").value()).contains(FAR);
    store.restore("twin", dump, RestoreOptions.expireIn(HOUR).idleFor(HOUR));
    assertAboutAnHourLeft("twin");
    assertThat(store.get("twin")).contains("123456");
  }

  @Test
  void databases() {
    try (Redoubt other = Redoubt.builder().seeds(seed).database(5).connect()) {
      store.set("{t}a", "1");
      assertThat(store.copy("{t}a", "{t}b", CopyOptions.defaults().toDatabase(5))).isTrue();
      assertThat(store.move("{t}a", 5)).isTrue();
      assertThat(other.get("{t}a")).contains("1");
      assertThat(store.randomkey()).isEmpty();
      store.swapdb(0, 5);
      other.flushdb();
      assertThat(store.dbsize()).isEqualTo(2);
      store.flushdb();
      assertThat(store.dbsize()).isZero();
    }
  }

  @Test
  void listingKeys() {
    List<String> keys = IntStream.range(0, 100).mapToObj(i -> "user:" + i).toList();
    keys.stream().map(key -> store.async().set(key, "v")).toList().forEach(CompletableFuture::join);
    assertThat(store.randomkey().orElseThrow()).isIn(keys);
    store.set("other", "v");
    assertThat(store.keys("user:*")).containsExactlyInAnyOrderElementsOf(keys);
    assertThat(store.scan(ScanOptions.matching("user:*").count(7))).hasSameElementsAs(keys);
    assertThat(store.scan(ScanOptions.matching("o*".getBytes(UTF_8)))).containsOnly("other");
    assertThat(store.scan(ScanOptions.all().type("list"))).isEmpty();
    assertThat(store.scan(ScanPage.START, ScanOptions.all().count(1)).isLast()).isFalse();
  }

  @Test
  void anyCommand() {
    store.ping();
    assertThat(store.execute("SET", "{t}a", 41).asText()).isEqualTo("OK");
    assertThat(store.execute("INCR", "{t}a".getBytes(UTF_8)).asLong()).isEqualTo(42);
    Response values = store.execute("MGET", "{t}a", "{t}b");
    assertThat(values).hasToString("[42, (nil)]");
    assertThat(values.asList().get(0).asBytes()).containsExactly('4', '2');
    assertThatThrownBy(values::asLong).isInstanceOf(IllegalStateException.class);
    assertThatThrownBy(() -> store.execute("NOPE")).hasMessageStartingWith("ERR unknown command");
    assertThatThrownBy(() -> store.execute("GET", List.of()))
        .isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void bytesAreKeptAsTheyWereAtTheCall() {
    byte[] key = {0, -1, '\r', '\n'};
    byte[] value = new byte[5 << 20];
    new Random(1).nextBytes(value);
    byte[] buffer = value.clone();
    CompletableFuture<Void> stored = store.bytes().async().set(key, buffer);
    Arrays.fill(buffer, (byte) 0);
    stored.join();
    assertThat(Arrays.mismatch(store.bytes().get(key).orElseThrow(), value)).isEqualTo(-1);
    assertThat(Arrays.mismatch(store.execute("GET", (Object) key).asBytes(), value)).isEqualTo(-1);
    assertThat(store.bytes().randomkey().orElseThrow()).isEqualTo(key);
  }

  @Test
  void aCodecOfOnesOwn() {
    Codec<UUID> ids =
        Codec.of(
            id -> id.toString().getBytes(UTF_8),
            bytes -> UUID.fromString(new String(bytes, UTF_8)));
    Commands<String, UUID> typed = store.with(Codec.TEXT, ids);
    typed.set("k", new UUID(1, 2));
    assertThat(typed.get("k")).contains(new UUID(1, 2));
    store.set("k", "no id");
    assertThatThrownBy(() -> typed.async().get("k").join())
        .hasCauseInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void callsOnOneKeyTakeEffectInOrder() {
    int keys = 7;
    List<CompletableFuture<Long>> sums = new ArrayList<>();
    List<CompletableFuture<Optional<String>>> reads = new ArrayList<>();
    for (int i = 0; i < 5000; i++) {
      sums.add(store.async().incr("n" + i % keys));
      reads.add(store.async().get("n" + i % keys));
    }
    for (int i = 0; i < sums.size(); i++) {
      assertThat(sums.get(i).join()).isEqualTo(i / keys + 1);
      assertThat(reads.get(i).join()).contains(Integer.toString(i / keys + 1));
    }
  }

  private void assertAboutAnHourLeft(String key) {
    assertThat(store.ttl(key).value().orElseThrow()).isCloseTo(HOUR, Duration.ofMinutes(5));
  }
}
