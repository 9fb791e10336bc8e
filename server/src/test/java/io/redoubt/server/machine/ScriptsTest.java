package io.redoubt.server.machine;

import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.proto.origin.Answer;
import io.redoubt.proto.origin.Request;
import io.redoubt.proto.slot.Slots;
import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Invocation;
import io.redoubt.proto.wire.Packer;
import io.redoubt.proto.wire.Reply;
import io.redoubt.proto.wire.ReplyCodec;
import io.redoubt.proto.wire.Scripts;
import io.redoubt.server.command.Context;
import io.redoubt.server.command.Gathers;
import io.redoubt.server.command.Limits;
import io.redoubt.server.keyspace.EvictionPolicy;
import io.redoubt.server.value.EncodingLimits;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Scripts in a group's state machine. */
class ScriptsTest {
  private static final int LIMIT = 200_000;
  private static final Reply HANDED_BACK = Context.AWAITS_EVICTION;

  private final TestLog log = new TestLog();
  private final long session = log.open();
  private long number;

  private Reply call(String... words) {
    Packer batch = new Packer(0);
    new Invocation(1, 0, Args.ofText(words)).packInto(batch);
    number++;
    Answer answer =
        log.apply(new Request.Write(session, number, number - 1, batch.toBytes(), false));
    return ((Answer.Replies) answer).replies().get(0);
  }

  private Reply eval(String source) {
    return call("EVAL", source, "1", "{a}k");
  }

  private static String error(Reply reply) {
    return ((Reply.Refusal) reply).text();
  }

  private static String digest(String source) {
    return Scripts.digest(Bytes.utf8(source));
  }

  private void overfill(EvictionPolicy policy) {
    call("SET", "big", "x".repeat(2 * LIMIT));
    BitSet slots = new BitSet();
    slots.set(0, Slots.COUNT);
    Limits limits = new Limits(2, LIMIT, 1 << 20, 512 << 20, policy, EncodingLimits.DEFAULT);
    log.apply(new Step.Configure(new GroupConfig(limits, slots)));
  }

  @Test
  void timeAndRandomNumbersComeFromTheLog() {
    String source = "return {redis.call('TIME'), math.random(1e9)}";
    log.time = 1_234_567;
    Reply first = eval(source);
    ScriptsTest replica = new ScriptsTest();
    replica.log.time = log.time;
    assertThat(replica.eval(source)).isEqualTo(first);
    assertThat(eval(source)).isNotEqualTo(first);
    assertThat(Gathers.items(first).get(0))
        .isEqualTo(Reply.array(Reply.text("1234"), Reply.text("567000")));
  }

  @Test
  void nothingLocalToAReplicaReachesAScript() {
    for (String command : List.of("'OBJECT', 'IDLETIME', 'k'", "'OBJECT', 'FREQ', 'k'", "'INFO'")) {
      assertThat(error(eval("return redis.call(" + command + ")"))).contains("not allowed");
    }
  }

  @Test
  void withSeveralGroupsAScriptKeepsToItsSlots() {
    assertThat(eval("redis.call('SET', 'other', 1) return redis.call('KEYS', '*')"))
        .isEqualTo(Reply.array(Reply.text("other")));
    log.configure(2, 1, Slots.COUNT);
    assertThat(eval("return redis.call('SET', '{a}tagged', 1)")).isEqualTo(Reply.OK);
    assertThat(error(eval("return redis.call('GET', 'other')"))).contains("undeclared key 'other'");
    assertThat(error(eval("return redis.call('DBSIZE')"))).contains("every group");
  }

  @Test
  void aFullStoreRefusesOnlyTheFirstWrite() {
    overfill(EvictionPolicy.NOEVICTION);
    String set = "return redis.call('SET', KEYS[1], 1)";
    assertThat(error(eval(set))).startsWith("OOM");
    assertThat(error(eval("#!lua\nreturn 1"))).startsWith("OOM");
    assertThat(eval("#!lua flags=no-writes\nreturn 1")).isEqualTo(Reply.ONE);
    assertThat(eval("#!lua flags=allow-oom\n" + set)).isEqualTo(Reply.OK);
    assertThat(eval("redis.call('DEL', KEYS[1]) " + set)).isEqualTo(Reply.OK);
    assertThat(error(call("SET", "plain", "1"))).startsWith("OOM");
  }

  @Test
  void aScriptThatKeepsWritingStopsAtTheOverdraft() {
    overfill(EvictionPolicy.NOEVICTION);
    String source =
        "redis.call('DEL', 'x') for i = 1, 1e6 do redis.call('SET', i, ('x'):rep(9999)) end";
    assertThat(error(eval(source))).startsWith("OOM");
    assertThat(log.machine.keyspace().footprint()).isBetween(4L << 20, 5L << 20);
  }

  @Test
  void aScriptWaitsForEvictionBeforeItChangesAnything() {
    call("SET", "{a}k", "kept");
    overfill(EvictionPolicy.ALLKEYS_RANDOM);
    String source = "pcall(redis.call, 'DEL', KEYS[1]) return redis.call('INCR', 'n')";
    assertThat(eval(source)).isEqualTo(HANDED_BACK);
    assertThat(call("GET", "{a}k")).isEqualTo(Reply.text("kept"));
    while (log.machine.needsEviction()) {
      log.apply(log.machine.planEviction());
    }
    assertThat(eval(source)).isEqualTo(Reply.ONE);
  }

  @Test
  void commandsCountAgainstTheBudget() {
    call("SETBIT", "{a}k", "8000000", "1");
    assertThat(error(eval("for i = 1, 1e5 do redis.pcall('BITCOUNT', KEYS[1], 0, 0) end")))
        .contains("instructions");
  }

  @Test
  void aReplyIsBoundedInDepthAndSize() {
    Reply deep = eval("local t = {} t[1] = t return t");
    assertThat(ReplyCodec.unpackAll(ReplyCodec.packAll(List.of(deep)))).containsExactly(deep);
    assertThat(deep.toString()).contains("reached lua stack limit");
    assertThat(error(eval("local t = {} t[1] = t t[2] = t return t"))).contains("bytes of memory");
    assertThat(error(eval("error({})"))).startsWith("ERR unknown error");
  }

  @Test
  void loadedScriptsStayAndOthersMakeWayInTheSameOrderAfterARestore() {
    call("SCRIPT", "LOAD", "return 'loaded'");
    IntStream.range(0, 500).forEach(n -> eval("return " + n));
    long footprint = log.machine.keyspace().footprint();
    List<Bytes> parts = new ArrayList<>();
    log.machine.capture().rest().accept(parts::add);
    log.machine = Machine.restore(TestLog.HASHER, parts.iterator(), (database, id) -> {});
    assertThat(log.machine.keyspace().footprint()).isEqualTo(footprint).isPositive();

    eval("return 500");
    assertThat(call("EVALSHA", digest("return 0"), "0")).isEqualTo(Scripts.MISSING);
    assertThat(call("EVALSHA", digest("return 1"), "0")).isEqualTo(Reply.ONE);
    assertThat(call("EVALSHA", digest("return 'loaded'"), "0")).isEqualTo(Reply.text("loaded"));
    call("SCRIPT", "FLUSH");
    assertThat(log.machine.keyspace().footprint()).isZero();
  }

  @Test
  void theStoreAndEachScriptAreBounded() {
    String padding = " ".repeat(500_000);
    for (int n = 0; n < 8; n++) {
      assertThat(call("SCRIPT", "LOAD", "return " + n + padding)).isEqualTo(Reply.OK);
    }
    assertThat(error(call("SCRIPT", "LOAD", "return 8" + padding))).startsWith("OOM");
    assertThat(eval("return 9" + padding)).isEqualTo(Reply.of(9));
    assertThat(error(eval(padding + padding))).contains("at most 524288 bytes");
  }
}
