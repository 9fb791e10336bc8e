package io.redoubt.server.command.script;

import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.proto.slot.Slots;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.Context;
import io.redoubt.server.command.GroupState;
import io.redoubt.server.command.Limits;
import io.redoubt.server.keyspace.Keyspace;
import io.redoubt.server.value.SipHash;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Scripts with small budgets, in a group whose sessions have left little room for replies. */
class ExecutionTest {
  private static final long STEPS = 500_000;
  private static final String LONG_LIST =
      "local t = {} for i = 1, 1000 do t[i] = ('e'):rep(100) end"
          + " for i = 1, 100 do redis.call('RPUSH', 'l', unpack(t)) end";

  private final Context context = newContext();

  private static Context newContext() {
    Keyspace keyspace = new Keyspace(new SipHash(1, 2), Keyspace.Layout.EMPTY);
    keyspace.beginEntry(1, 1000);
    BitSet slots = new BitSet();
    slots.set(0, Slots.COUNT);
    Limits limits = new Limits(0, 1L << 30, 64 << 10, 512 << 20);
    return new Context(GroupState.around(keyspace), limits, slots, new SplittableRandom(0));
  }

  private Reply run(Program program, long steps) {
    Bridge bridge = new Bridge(context, List.of(), program.flags(), false);
    return new Execution(context, program, bridge, steps).run(List.of(), List.of());
  }

  private Reply run(String source, long steps) {
    return run(Program.of(Bytes.utf8(source)), steps);
  }

  private void prepare(String source) {
    assertThat(run(source, Execution.MAX_STEPS)).isEqualTo(Reply.NIL);
  }

  private static String error(Reply reply) {
    assertThat(reply).isInstanceOf(Reply.Refusal.class);
    return ((Reply.Refusal) reply).text();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'HSCAN', 'h', 0, 'MATCH', glob",
        "'SSCAN', 's', 0, 'MATCH', glob",
        "'ZSCAN', 'z', 0, 'MATCH', glob",
        "'SCAN', 0, 'MATCH', glob",
        "'KEYS', glob",
        "'LCS', 'a', 'b', 'LEN'",
        "'INCRBYFLOAT', 'f', '1e-4900'",
        "'INCRBYFLOAT', 'f', '1.' .. ('0'):rep(5000)",
        "'HINCRBYFLOAT', 'h', 'f', '1e-4900'"
      })
  void workInsideACommandCounts(String command) {
    prepare(
        """
        local a = ('a'):rep(10000)
        redis.call('HSET', 'h', a, 1) redis.call('SADD', 's', a) redis.call('ZADD', 'z', 1, a)
        redis.call('MSET', a, 1, 'a', a:sub(1, 50), 'b', a:sub(1, 2000))
        """);
    String loop = "local glob = '*' .. ('a'):rep(99) .. 'b' for i = 1, 20 do redis.pcall(%s) end";
    assertThat(error(run(loop.formatted(command), STEPS))).contains("instructions");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'LPOS', 'l', %s",
        "'LPOS', 'l', %s, 'RANK', -2",
        "'LREM', 'l', 1, %s",
        "'LREM', 'l', -2, %s",
        "'LINSERT', 'l', 'AFTER', %s, 'new'"
      })
  void aSearchInAListPaysForWhatItPasses(String command) {
    prepare(LONG_LIST);
    String loop = "for i = 1, 50 do redis.call(" + command + ") end";
    assertThat(run(loop.formatted("('e'):rep(100)"), STEPS)).isEqualTo(Reply.NIL);
    assertThat(error(run(loop.formatted("'absent'"), STEPS))).contains("instructions");
  }

  @Test
  void aScriptThatHasWrittenGetsItsReplies() {
    Reply large = Reply.text("x".repeat(100_000));
    assertThat(run("redis.call('SET', 'k', ('x'):rep(1e5)) return redis.call('GET', 'k')", STEPS))
        .isEqualTo(large);
    assertThat(error(run("return redis.call('GET', 'k')", STEPS))).startsWith("OOM");
  }

  @Test
  void theBudgetMayEndWhileAnErrorIsRead() {
    // The first two keys have the hash code of "err", so that finding it costs steps.
    String source = "for i = 1, 1000 do end error({fSr = 1, esS = 1, err = 'MINE now'})";
    int steps = 1000;
    while (error(run(source, steps)).contains("instructions")) {
      steps++;
    }
    assertThat(steps).isGreaterThan(1000);
    assertThat(error(run(source, steps))).startsWith("MINE now");
  }

  @Test
  void twoSourcesWithOneDigestAreTwoPrograms() {
    String digest = "0".repeat(40);
    assertThat(run(Program.of(digest, Bytes.utf8("return 0")), STEPS)).isEqualTo(Reply.ZERO);
    assertThat(run(Program.of(digest, Bytes.utf8("return 1")), STEPS)).isEqualTo(Reply.ONE);
  }
}
