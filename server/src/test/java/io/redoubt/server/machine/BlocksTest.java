package io.redoubt.server.machine;

import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Block;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Scripts;
import io.redoubt.server.command.TestGroups;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BlocksTest {
  private final TestLog log = new TestLog();
  private final TestOrigin origin = new TestOrigin(log);

  /** Runs commands as a block, which depends on key {@code k} if a stamp is given. */
  private String exec(String stamp, String... commands) {
    List<Block.Watch> watches =
        stamp == null
            ? List.of()
            : List.of(new Block.Watch(0, Bytes.utf8("k"), Long.parseLong(stamp)));
    List<Block.Member> members =
        Arrays.stream(commands).map(line -> new Block.Member(0, TestGroups.args(line))).toList();
    Args args = new Block(null, watches, members).toArgs();
    return origin.call(args.from(0).stream().map(Bytes::toString).collect(Collectors.joining(" ")));
  }

  @Test
  void aRefusedCommandStopsNoOther() {
    assertThat(exec(null, "SET k v", "INCR k", "APPEND k w", "DBSIZE"))
        .isEqualTo("[OK ERR value is not an integer or out of range 2 1]");
  }

  @ParameterizedTest
  @CsvSource({
    "SET k v, SET k v, true", "SET k v, DEL k, true", "SET k v, EXPIRE k 9, true",
    "SET k v, RENAME k j, true", "SET j v, RENAME j k, true", "SET k v, MOVE k 1, true",
    "SET k v, FLUSHALL, true", "SET k v, SWAPDB 0 1, true", "GET k, SET k v, true",
    "SET k v, GET k, false", "SET k v, SET {k}j v, false", "GET k, FLUSHALL, false",
    "GET k, DEL k, false", "SET k v, SWAPDB 1 2, false", "SET k v, TX.WATCH k, false"
  })
  void onlyAChangeOfTheKeySpoilsItsWatch(String before, String between, boolean spoils) {
    origin.call(before);
    String stamp = origin.call("TX.WATCH k");
    origin.call(between);
    assertThat(exec(stamp, "INCR n")).isEqualTo(spoils ? "nil" : "[1]");
  }

  @Test
  void watchingAgainDoesNotMendASpoiledWatch() {
    String stamp = origin.call("TX.WATCH k");
    origin.call("SET k v");
    origin.call("TX.WATCH k");
    assertThat(exec(stamp, "INCR n")).isEqualTo("nil");
  }

  @Test
  void expirySpoilsAWatchUnlessItCameFirst() {
    origin.call("SET k v PX 10");
    String stamp = origin.call("TX.WATCH k");
    log.time += 11;
    assertThat(exec(stamp, "SET k v PX 10")).isEqualTo("nil");
    origin.call("SET k v PX 10");
    log.time += 11;
    assertThat(exec(origin.call("TX.WATCH k"), "INCR n")).isEqualTo("[1]");
  }

  @Test
  void aWatchOutlivesALeaderAndARestoreButNotAnHour() {
    String stamp = origin.call("TX.WATCH k");
    List<Bytes> parts = new ArrayList<>();
    log.machine.capture().rest().accept(parts::add);
    log.machine = Machine.restore(TestLog.HASHER, parts.iterator(), (database, id) -> {});
    log.term++;
    assertThat(exec(stamp, "EXISTS n")).isEqualTo("[0]");
    log.monotonic += 3_600_001;
    assertThat(exec(stamp, "EXISTS n")).isEqualTo("nil");
    assertThat(log.machine.keyspace().footprint()).isZero();
  }

  @Test
  void watchesTakeBoundedMemory() {
    IntStream.range(0, 20_000).forEach(i -> origin.call("TX.WATCH k" + i));
    assertThat(log.machine.keyspace().footprint()).isLessThan((64 << 20) / 63);
  }

  @Test
  void aFullStoreRefusesAWholeBlockButOneThatHasBegunFinishes() {
    assertThat(exec(null, "SETRANGE a 66000000 x", "SETRANGE b 2000000 x", "SET c 1"))
        .isEqualTo("[66000001 2000001 OK]");
    assertThat(exec(null, "DEL c", "SET d 1"))
        .startsWith("EXECABORT Transaction discarded because of: OOM");
    assertThat(exec(null, "DEL c")).isEqualTo("[1]");
  }

  @Test
  void aKeyOfAnotherGroupStopsTheBlockBeforeItStarts() {
    log.configure(2, 0, 8000);
    assertThat(exec(null, "SET b 1", "SET a 1"))
        .startsWith("EXECABORT")
        .contains("different groups");
    assertThat(origin.call("EXISTS b")).isEqualTo("0");
  }

  @Test
  void aMissingScriptIsAskedForBeforeAnythingRuns() {
    String digest = Scripts.digest(Bytes.utf8("return(7)"));
    assertThat(exec(null, "INCR n", "EVALSHA " + digest + " 0"))
        .isEqualTo(Scripts.missingAt(9).toString());
    assertThat(exec(null, "INCR n", "EVAL return(7) 0", "EVALSHA " + digest + " 0"))
        .isEqualTo("[1 7 7]");
  }

  @Test
  void aPopWhoseReplyHasNoRoomTakesNothing() {
    origin.call("SETRANGE big 16000000 x");
    origin.call("RPUSH queue " + "x".repeat(900_000));
    assertThat(exec(null, "GET big", "LPOP queue", "LLEN queue"))
        .endsWith("bytes for its reply 1]");
    origin.cancel(0);
    assertThat(origin.call("LLEN queue")).isEqualTo("1");
  }

  @Test
  void allMentionsOfAnUnknownScriptAreGivenUpAtOnce() {
    Block.Member unknown = new Block.Member(0, Args.ofText("EVALSHA", "0".repeat(40), "0"));
    Block block = new Block(null, List.of(), Collections.nCopies(3, unknown));
    Args again = Scripts.withUnknownScript(block.toArgs(), block.placeOfFirstMember());
    assertThat(Block.parse(again).members()).allMatch(member -> member.args().get(1).isEmpty());
  }

  @Test
  void nestingIsBounded() {
    String command = "INCR n";
    for (int depth = 0; depth < 50; depth++) {
      command = "TX.EXEC 0 0 0 " + TestGroups.args(command).size() + " " + command;
    }
    assertThat(origin.call(command)).contains("nested too deeply");
  }

  @ParameterizedTest
  @CsvSource({"0 1", "2 a b 0", "0 0 16 1 PING", "0 0 0 3 GET k", "0 0 0 0", "0 x", "0 0 0 1 NOPE"})
  void aMalformedBlockIsRefused(String rest) {
    assertThat(origin.call("TX.EXEC " + rest))
        .matches("(ERR|EXECABORT) .*")
        .doesNotContain("internal");
  }
}
