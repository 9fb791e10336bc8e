package io.redoubt.it.sdk;

import static io.redoubt.client.ListEnd.LEFT;
import static io.redoubt.client.ListEnd.RIGHT;
import static io.redoubt.client.RangeOptions.ascending;
import static io.redoubt.client.RangeOptions.descending;
import static java.lang.Double.NEGATIVE_INFINITY;
import static java.lang.Double.POSITIVE_INFINITY;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Maps;
import io.redoubt.client.CombineOptions;
import io.redoubt.client.Commands;
import io.redoubt.client.LexRange;
import io.redoubt.client.LposOptions;
import io.redoubt.client.Popped;
import io.redoubt.client.Ranked;
import io.redoubt.client.Redoubt;
import io.redoubt.client.Response;
import io.redoubt.client.ScanOptions;
import io.redoubt.client.ScanPage;
import io.redoubt.client.ScoreRange;
import io.redoubt.client.Scored;
import io.redoubt.client.SortOptions;
import io.redoubt.client.ZaddOptions;
import io.redoubt.client.error.CommandRefusedException;
import io.redoubt.it.harness.Cluster;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * Every method for lists, hashes, sets and sorted sets. A blocking one runs its asynchronous twin.
 */
class SdkCollectionsIT {
  private static final Scored<String> A = new Scored<>("a", 1);
  private static final Scored<String> B = new Scored<>("b", 2);
  private static final Scored<String> C = new Scored<>("c", 3);
  private static final Scored<String> D = new Scored<>("d", 4);

  private static Cluster cluster;
  private static Redoubt store;

  @BeforeAll
  static void start() {
    cluster = Cluster.builder().start();
    store = Redoubt.connect(cluster.node(0).grpcAddress());
  }

  @AfterAll
  static void stop() {
    try {
      store.close();
    } finally {
      cluster.close();
    }
  }

  @AfterEach
  void clear() {
    store.flushall();
  }

  @Test
  void endsOfLists() {
    assertThat(store.lpushx("{t}l", "x")).isZero();
    assertThat(store.rpushx("{t}l", "x")).isZero();
    assertThat(store.lpush("{t}l", "c", "b")).isEqualTo(2);
    assertThat(store.rpush("{t}l", "d", "e", "f", "g", "h")).isEqualTo(7);
    assertThat(store.lpushx("{t}l", "a")).isEqualTo(8);
    assertThat(store.rpushx("{t}l", "i")).isEqualTo(9);
    assertThat(store.lpop("{t}l")).contains("a");
    assertThat(store.rpop("{t}l")).contains("i");
    assertThat(store.lpop("{t}l", 2)).containsExactly("b", "c");
    assertThat(store.rpop("{t}l", 2)).containsExactly("h", "g");
    assertThat(store.lmove("{t}l", "{t}m", LEFT, RIGHT)).contains("d");
    assertThat(store.lmpop(RIGHT, 5, "{t}none", "{t}l", "{t}m"))
        .contains(new Popped<>("{t}l", List.of("f", "e")));
    assertThat(store.lmpop(LEFT, 1, "{t}l")).isEmpty();
    assertThat(store.lmove("{t}l", "{t}m", LEFT, RIGHT)).isEmpty();
    assertThat(store.lpop("{t}l")).isEmpty();
    assertThat(store.rpop("{t}l", 2)).isEmpty();
  }

  @Test
  void insideLists() {
    store.rpush("l", "a", "b", "a", "c", "a");
    assertThat(store.llen("l")).isEqualTo(5);
    assertThat(store.lindex("l", -2)).contains("c");
    assertThat(store.lindex("l", 5)).isEmpty();
    assertThat(store.lpos("l", "c")).hasValue(3);
    assertThat(store.lpos("l", "c", LposOptions.defaults().maxLength(3))).isEmpty();
    assertThat(store.lpos("l", "a", LposOptions.defaults().rank(-2), 0)).containsExactly(2L, 0L);
    assertThat(store.linsertBefore("l", "b", "x")).hasValue(6);
    assertThat(store.linsertAfter("l", "b", "y")).hasValue(7);
    assertThat(store.linsertAfter("l", "none", "z")).isEmpty();
    assertThat(store.linsertAfter("none", "b", "z")).isEmpty();
    assertThat(store.lrem("l", -2, "a")).isEqualTo(2);
    store.lset("l", 2, "B");
    store.ltrim("l", 0, -2);
    assertThat(store.lrange("l", 0, -1)).containsExactly("a", "x", "B", "y");
    assertThatThrownBy(() -> store.lset("l", 9, "z")).hasMessage("ERR index out of range");
  }

  @Test
  void hashes() {
    assertThat(store.hgetall("h")).isEmpty();
    assertThat(store.hrandfield("h")).isEmpty();
    assertThat(store.hset("h", "a", "1")).isTrue();
    assertThat(store.hset("h", "a", "2")).isFalse();
    assertThat(store.hrandfield("h")).contains("a");
    assertThat(store.hrandfield("h", -2)).containsExactly("a", "a");
    assertThat(store.hrandfieldWithValues("h", -2))
        .containsExactly(entry("a", "2"), entry("a", "2"));
    assertThat(store.hset("h", Map.of("a", "3", "b", "Tromsø"))).isEqualTo(1);
    assertThat(store.hsetnx("h", "b", "x")).isFalse();
    assertThat(store.hstrlen("h", "b")).isEqualTo(7);
    assertThat(store.hincrby("h", "a", 4)).isEqualTo(7);
    assertThat(store.hincrbyfloat("h", "a", 0.5)).isEqualTo(7.5);
    assertThat(store.hget("h", "a")).contains("7.5");
    assertThat(store.hmget("h", "c", "b")).containsExactly(Optional.empty(), Optional.of("Tromsø"));
    assertThat(store.hgetall("h")).containsExactly(entry("a", "7.5"), entry("b", "Tromsø"));
    assertThat(store.hkeys("h")).containsExactly("a", "b");
    assertThat(store.hvals("h")).containsExactly("7.5", "Tromsø");
    assertThat(store.hdel("h", "a", "c")).isEqualTo(1);
    assertThat(store.hexists("h", "b")).isTrue();
    assertThat(store.hlen("h")).isEqualTo(1);
  }

  @Test
  void sets() {
    assertThat(store.sadd("{t}s", "a", "b", "c", "a")).isEqualTo(3);
    assertThat(store.scard("{t}s")).isEqualTo(3);
    assertThat(store.sismember("{t}s", "b")).isTrue();
    assertThat(store.smismember("{t}s", "x", "a")).containsExactly(false, true);
    assertThat(store.srem("{t}s", "c", "x")).isEqualTo(1);
    assertThat(store.smove("{t}s", "{t}u", "b")).isTrue();
    assertThat(store.smembers("{t}u")).containsOnly("b");
    assertThat(store.srandmember("{t}s")).contains("a");
    assertThat(store.srandmember("{t}s", -2)).containsExactly("a", "a");
    assertThat(store.spop("{t}s")).contains("a");
    assertThat(store.spop("{t}s", 2)).isEmpty();
    assertThat(store.spop("{t}u", 2)).containsOnly("b");
  }

  @Test
  void algebraOfSets() {
    store.sadd("{t}x", "a", "b", "c");
    store.sadd("{t}y", "b", "c", "d");
    assertThat(store.sinter("{t}x", "{t}y")).containsOnly("b", "c");
    assertThat(store.sunion("{t}x", "{t}y")).containsOnly("a", "b", "c", "d");
    assertThat(store.sdiff("{t}x", "{t}y")).containsOnly("a");
    assertThat(store.sintercard("{t}x", "{t}y")).isEqualTo(2);
    assertThat(store.sintercardUpTo(1, "{t}x", "{t}y")).isEqualTo(1);
    assertThat(store.sinterstore("{t}r", "{t}x", "{t}y")).isEqualTo(2);
    assertThat(store.sunionstore("{t}r", "{t}x", "{t}y")).isEqualTo(4);
    assertThat(store.sdiffstore("{t}r", "{t}y", "{t}x")).isEqualTo(1);
    assertThat(store.smembers("{t}r")).containsOnly("d");
  }

  @Test
  void scoresAndRanks() {
    assertThat(store.zadd("z", 1, "a")).isTrue();
    assertThat(store.zadd("z", List.of(A, B, C))).isEqualTo(2);
    assertThat(store.zadd("z", List.of(D), ZaddOptions.ifPresent())).isZero();
    assertThat(store.zadd("z", 0, "c", ZaddOptions.always().ifGreater().countChanged())).isFalse();
    assertThat(store.zadd("z", 0, "c", ZaddOptions.always().ifLess().countChanged())).isTrue();
    assertThat(store.zaddIncr("z", 1, "a", ZaddOptions.ifAbsent())).isEmpty();
    assertThat(store.zaddIncr("z", 0.5, "a", ZaddOptions.ifPresent())).hasValue(1.5);
    assertThat(store.zincrby("z", -3, "c")).isEqualTo(-3);
    assertThat(store.zmscore("z", "d", "b"))
        .containsExactly(OptionalDouble.empty(), OptionalDouble.of(2));
    assertThat(store.zrank("z", "c")).hasValue(0);
    assertThat(store.zrevrank("z", "c")).hasValue(2);
    assertThat(store.zrankWithScore("z", "b")).contains(new Ranked(2, 2));
    assertThat(store.zrevrankWithScore("z", "b")).contains(new Ranked(0, 2));
    assertThat(store.zrank("z", "d")).isEmpty();
    assertThat(store.zrankWithScore("z", "d")).isEmpty();
    assertThat(store.zrem("z", "a", "c", "d")).isEqualTo(2);
    assertThat(store.zcard("z")).isEqualTo(1);
    assertThat(store.zrandmember("z")).contains("b");
    assertThat(store.zrandmember("z", 2)).containsExactly("b");
    assertThat(store.zrandmemberWithScores("z", -2)).containsExactly(B, B);
  }

  @Test
  void everyScoreComesBackExactly() {
    for (double score :
        List.of(
            NEGATIVE_INFINITY,
            POSITIVE_INFINITY,
            Double.MAX_VALUE,
            Double.MIN_NORMAL,
            0.1 + 0.2,
            -1e-7,
            1e22)) {
      store.zadd("z", score, "m");
      assertThat(store.zscore("z", "m")).hasValue(score);
      assertThat(store.zcount("z", ScoreRange.between(score, score))).isEqualTo(1);
      assertThat(store.zscan("z", ScanOptions.all())).containsExactly(new Scored<>("m", score));
      assertThat(store.execute("ZSCORE", "z", "m").asDouble()).isEqualTo(score);
    }
    assertThatThrownBy(() -> store.zadd("z", Double.NaN, "m"))
        .hasMessage("ERR value is not a valid float");
  }

  @Test
  void popsFromSortedSets() {
    store.zadd("{t}z", List.of(A, B, C, D));
    assertThat(store.zpopmin("{t}z")).contains(A);
    assertThat(store.zpopmax("{t}z")).contains(D);
    assertThat(store.zpopmax("{t}z", 5)).containsExactly(C, B);
    assertThat(store.zpopmin("{t}z")).isEmpty();
    assertThat(store.zmpopMin(1, "{t}z")).isEmpty();
    store.zadd("{t}z", List.of(A, B, C, D));
    assertThat(store.zpopmin("{t}z", 1)).containsExactly(A);
    assertThat(store.zmpopMin(1, "{t}none", "{t}z")).contains(new Popped<>("{t}z", List.of(B)));
    assertThat(store.zmpopMax(5, "{t}z")).contains(new Popped<>("{t}z", List.of(D, C)));
  }

  @Test
  void rangesOfRanks() {
    store.zadd("{t}z", List.of(A, B, C, D));
    assertThat(store.zrange("{t}z", 1, -2)).containsExactly("b", "c");
    assertThat(store.zrevrange("{t}z", 0, 1)).containsExactly("d", "c");
    assertThat(store.zrevrangeWithScores("{t}z", 0, 1)).containsExactly(D, C);
    assertThat(store.zrangestore("{t}r", "{t}z", 0, 1)).isEqualTo(2);
    assertThat(store.zrangeWithScores("{t}r", 0, -1)).containsExactly(A, B);
    assertThat(store.zrevrangestore("{t}r", "{t}z", 0, 2)).isEqualTo(3);
    assertThat(store.zremrangebyrank("{t}r", 0, 1)).isEqualTo(2);
    assertThat(store.execute("ZRANGE", "{t}r", 0, -1, "WITHSCORES").asList())
        .map(Response::asText)
        .containsExactly("d", "4");
  }

  @Test
  void rangesOfScores() {
    store.zadd("{t}z", List.of(A, B, C, D));
    ScoreRange upper = ScoreRange.atLeast(1).excludingMin();
    assertThat(store.zrange("{t}z", ScoreRange.atMost(3).excludingMax())).containsExactly("a", "b");
    assertThat(store.zrange("{t}z", upper, descending().limit(1, -1))).containsExactly("c", "b");
    assertThat(store.zrangeWithScores("{t}z", ScoreRange.between(2, 3))).containsExactly(B, C);
    assertThat(store.zrangeWithScores("{t}z", upper, descending())).containsExactly(D, C, B);
    assertThat(store.zrangestore("{t}r", "{t}z", upper, ascending().limit(0, 2))).isEqualTo(2);
    assertThat(store.zrange("{t}r", ScoreRange.all())).containsExactly("b", "c");
    assertThat(store.zremrangebyscore("{t}z", upper)).isEqualTo(3);
    assertThat(store.zcount("{t}z", ScoreRange.all())).isEqualTo(1);
  }

  @Test
  void rangesOfMembers() {
    List.of("+", "-", "a", "b").forEach(member -> store.zadd("{t}z", 0, member));
    LexRange<String> upper = LexRange.atLeast("+").excludingMin().excludingMax();
    assertThat(store.zrange("{t}z", LexRange.atMost("a").excludingMax())).containsExactly("+", "-");
    assertThat(store.zrange("{t}z", upper, descending().limit(1, 5))).containsExactly("a", "-");
    assertThat(store.zlexcount("{t}z", LexRange.between("-", "a"))).isEqualTo(2);
    assertThat(store.zrangestore("{t}r", "{t}z", upper, ascending())).isEqualTo(3);
    assertThat(store.zremrangebylex("{t}r", LexRange.atLeast("a"))).isEqualTo(2);
    assertThat(store.zrange("{t}r", LexRange.all())).containsExactly("-");
  }

  @Test
  void algebraOfSortedSets() {
    store.zadd("{t}x", List.of(A, B, C));
    store.zadd("{t}y", List.of(B, C, new Scored<>("d", 5)));
    CombineOptions negated = CombineOptions.min().weights(-1, 10);
    assertThat(store.zinter("{t}x", "{t}y")).containsExactly("b", "c");
    assertThat(store.zinter(negated, "{t}x", "{t}y")).containsExactly("c", "b");
    assertThat(store.zinterWithScores(CombineOptions.max(), "{t}x", "{t}y")).containsExactly(B, C);
    assertThat(store.zunion("{t}x", "{t}y")).containsExactly("a", "b", "d", "c");
    assertThat(store.zunion(negated, "{t}x", "{t}y")).containsExactly("c", "b", "a", "d");
    assertThat(store.zunionWithScores(CombineOptions.sum(), "{t}x", "{t}y"))
        .startsWith(A, new Scored<>("b", 4));
    assertThat(store.zdiff("{t}y", "{t}x")).containsExactly("d");
    assertThat(store.zdiffWithScores("{t}x", "{t}y")).containsExactly(A);
    assertThat(store.zintercard("{t}x", "{t}y")).isEqualTo(2);
    assertThat(store.zintercardUpTo(1, "{t}x", "{t}y")).isEqualTo(1);
    assertThat(store.zdiffstore("{t}r", "{t}x", "{t}y")).isEqualTo(1);
    assertThat(store.zinterstore("{t}r", "{t}x", "{t}y")).isEqualTo(2);
    assertThat(store.zunionstore("{t}r", "{t}x", "{t}y")).isEqualTo(4);
    assertThat(store.zinterstore("{t}r", negated, "{t}x", "{t}y")).isEqualTo(2);
    assertThat(store.zscore("{t}r", "c")).hasValue(-3);
    assertThat(store.zunionstore("{t}r", negated, "{t}x", "{t}y")).isEqualTo(4);
    assertThat(store.zscore("{t}r", "d")).hasValue(50);
  }

  @Test
  void scansCrossManyPages() {
    List<String> names = IntStream.range(0, 600).mapToObj(i -> "m" + i).toList();
    Map<String, String> fields = Maps.toMap(names, name -> name + "!");
    List<Scored<String>> scored =
        names.stream().map(name -> new Scored<>(name, name.length())).toList();
    store.hset("h", fields);
    store.sadd("s", names.toArray(String[]::new));
    store.zadd("z", scored);
    ScanOptions steps = ScanOptions.all().count(100);
    assertThat(store.hscan("h", ScanPage.START, steps).isLast()).isFalse();
    assertThat(store.hscan("h", steps)).hasSameElementsAs(fields.entrySet());
    assertThat(store.sscan("s", steps)).hasSameElementsAs(names);
    assertThat(store.zscan("z", steps)).hasSameElementsAs(scored);
    assertThat(store.sscan("s", ScanOptions.matching("m?99")))
        .containsOnly("m199", "m299", "m399", "m499", "m599");
    assertThat(store.zscan("none", steps)).isEmpty();
  }

  @Test
  void sorting() {
    store.rpush("{t}ids", "10", "9", "2");
    store.mset(Map.of("{t}age:10", "30", "{t}age:9", "50", "{t}age:2", "40"));
    store.hset("{t}user:9", "name", "nine");
    SortOptions up = SortOptions.ascending();
    SortOptions oldest = SortOptions.descending().by("{t}age:*").limit(0, 2);
    assertThat(store.sort("{t}ids")).containsExactly("2", "9", "10");
    assertThat(store.sort("{t}ids", up.alpha())).containsExactly("10", "2", "9");
    assertThat(store.sort("{t}ids", up.unsorted())).containsExactly("10", "9", "2");
    assertThat(store.sort("{t}ids", up.by("{t}age:*".getBytes(UTF_8))))
        .containsExactly("10", "2", "9");
    assertThat(store.sortGet("{t}ids", oldest, "#", "{t}user:*->name"))
        .containsExactly(Optional.of("9"), Optional.of("nine"), Optional.of("2"), Optional.empty());
    assertThat(store.sortStore("{t}r", "{t}ids", oldest, "{t}user:*->name")).isEqualTo(2);
    assertThat(store.lrange("{t}r", 0, -1)).containsExactly("nine", "");
  }

  @Test
  void memoryUsage() {
    assertThat(store.memoryUsage("l")).isEmpty();
    store.rpush("l", "x".repeat(5000));
    assertThat(store.memoryUsage("l").orElseThrow()).isGreaterThan(5000);
    assertThat(store.memoryUsage("l", 0)).isEqualTo(store.memoryUsage("l"));
  }

  @Test
  void byteArraysAreFoundByTheirContent() {
    Commands<byte[], byte[]> bytes = store.bytes();
    byte[] high = {-1, 0};
    byte[] low = {1};
    bytes.hset(new byte[] {'h'}, high, low);
    assertThat(bytes.hgetall(new byte[] {'h'}).get(high)).isEqualTo(low);
    bytes.sadd(new byte[] {'s'}, high, low);
    Set<byte[]> members = bytes.smembers(new byte[] {'s'});
    assertThat(members.containsAll(List.of(high, low))).isTrue();
    assertThat(members.contains(new byte[] {2})).isFalse();
    bytes.zadd(new byte[] {'z'}, List.of(new Scored<>(high, 0), new Scored<>(low, 0)));
    assertThat(bytes.zrange(new byte[] {'z'}, LexRange.atLeast(high))).containsExactly(high);
  }

  @Test
  void refusals() {
    store.set("k", "v");
    assertThatThrownBy(() -> store.lpush("k", "x")).hasMessageStartingWith("WRONGTYPE");
    assertThatThrownBy(() -> store.async().hgetall("k").join())
        .hasCauseInstanceOf(CommandRefusedException.class);
    assertThatThrownBy(() -> store.sadd("s")).hasMessageContaining("wrong number of arguments");
    String first = cluster.tagOf(0);
    String second = cluster.tagOf(1);
    assertThatThrownBy(() -> store.zunion(first, second))
        .hasMessage(cluster.node(0).call("ZUNION", "2", first, second).text());
  }
}
