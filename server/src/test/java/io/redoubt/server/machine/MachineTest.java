package io.redoubt.server.machine;

import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.proto.origin.Answer;
import io.redoubt.proto.origin.Request;
import io.redoubt.proto.slot.Slots;
import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.DataCommands;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MachineTest {
  private final TestLog log = new TestLog();
  private final long session = log.open();

  private Answer write(long number, long confirmed, String... commands) {
    return log.apply(new Request.Write(session, number, confirmed, TestLog.pack(commands), false));
  }

  private static Answer replies(Reply... replies) {
    return new Answer.Replies(List.of(replies));
  }

  private static List<String> kinds(Answer answer) {
    return ((Answer.Replies) answer)
        .replies().stream().map(reply -> reply.getClass().getSimpleName()).toList();
  }

  @Test
  void onlyTheNextNumberIsAppliedAndARepeatGetsTheSameReplies() {
    assertThat(write(2, 0, "1 INCR n")).isEqualTo(Answer.Problem.REFUSED);
    assertThat(write(1, 0, "1 INCR n")).isEqualTo(replies(Reply.ONE));
    assertThat(write(1, 0, "1 INCR n")).isEqualTo(replies(Reply.ONE));
    assertThat(write(2, 1, "1 INCR n")).isEqualTo(replies(Reply.of(2)));
    assertThat(write(1, 0, "1 INCR n"))
        .as("confirmed, so forgotten")
        .isEqualTo(Answer.Problem.REFUSED);
    assertThat(write(3, 2, "1 GET n")).isEqualTo(replies(Reply.text("2")));
  }

  @Test
  void aSessionThatIsReplacedOrIdleNeverTakesAnotherBatch() {
    long next = ((Answer.Opened) log.apply(new Request.Open(session))).session();
    assertThat(write(1, 0, "1 INCR n")).isEqualTo(Answer.Problem.NO_SESSION);

    Request.Write batch = new Request.Write(next, 1, 0, TestLog.pack("1 INCR n"), false);
    log.apply(new Step.EndIdleSessions(log.time));
    assertThat(log.apply(batch)).isEqualTo(replies(Reply.ONE));
    log.apply(new Step.EndIdleSessions(log.time + 1));
    assertThat(log.apply(batch)).isEqualTo(Answer.Problem.NO_SESSION);
  }

  @Test
  void aCommandHandedBackHoldsItsOwnLaneUntilTheOriginKnows() {
    int slot = Slots.of(Bytes.utf8("mine"));
    log.configure(2, slot, slot + 1);

    assertThat(kinds(write(1, 0, "1 INCR foreign", "1 INCR mine", "2 INCR mine")))
        .containsExactly("Failure", "Failure", "Int");
    assertThat(write(3, 1, "2 INCR mine")).as("early").isEqualTo(Answer.Problem.REFUSED);
    assertThat(kinds(write(2, 0, "1 INCR mine", "2 INCR mine"))).containsExactly("Failure", "Int");
    assertThat(write(3, 2, "1 INCR mine")).isEqualTo(replies(Reply.of(3)));
  }

  @Test
  void keysOfSeveralGroupsAreRefusedWhole() {
    int slot = Slots.of(Bytes.utf8("mine"));
    log.configure(2, slot, slot + 1);

    List<Reply> replies =
        ((Answer.Replies) write(1, 0, "1 MSET mine 1 foreign 2", "1 MSET mine foreign {mine}2 x"))
            .replies();

    assertThat(replies.get(0).toString()).contains("different groups");
    assertThat(replies.get(1)).isEqualTo(Reply.OK);
    assertThat(log.machine.keyspace().size()).isEqualTo(2);
  }

  @Test
  void aMalformedBatchHasNoEffectAndEndsItsSession() {
    Bytes whole = TestLog.pack("1 SET a 1", "1 SET b 2");

    assertThat(
            log.apply(new Request.Write(session, 1, 0, whole.slice(0, whole.length() - 1), false)))
        .isInstanceOf(Answer.Malformed.class);
    assertThat(log.machine.keyspace().size()).isZero();
    assertThat(write(1, 0, "1 SET a 1")).isEqualTo(Answer.Problem.NO_SESSION);
  }

  @Test
  void anOriginThatNeverConfirmsCannotFillTheHeap() {
    write(1, 0, "1 SETRANGE big 3000000 x");

    assertThat(kinds(write(2, 1, "1 GET big", "2 GET big", "3 GET big")))
        .containsExactly("Bulk", "Bulk", "Failure");
    Answer last = null;
    for (int number = 3; number <= 2 + Sessions.MAX_KEPT_BATCHES; number++) {
      last = write(number, 1, "4 GET big");
    }
    assertThat(last).isInstanceOf(Answer.Malformed.class);
  }

  @Test
  void aStagedCommandWithNoRoomIsRefusedAndTheSessionGoesOn() {
    Bytes piece = Bytes.wrap(new byte[1 << 20]);
    for (int number = 1; number < 20; number++) {
      assertThat(log.apply(new Request.Write(session, number, number - 1, piece, true)))
          .isEqualTo(replies());
    }

    assertThat(log.apply(new Request.Write(session, 20, 19, piece, false)).toString())
        .contains("OOM");
    assertThat(write(21, 20, "1 INCR n")).isEqualTo(replies(Reply.ONE));
  }

  @Test
  void manySessionsThatNeverConfirmLoseTheirSessionsAndAModestOneKeepsIts() {
    write(1, 0, "1 SETRANGE big 45000 x");
    Bytes reads = TestLog.pack(Collections.nCopies(60, "1 GET big").toArray(String[]::new));
    List<Request.Write> hoarders =
        Stream.generate(() -> new Request.Write(log.open(), 1, 0, reads, false)).limit(50).toList();
    hoarders.forEach(log::apply);

    assertThat(hoarders.stream().map(log::apply).filter(Answer.Replies.class::isInstance).count())
        .isBetween(1L, 13L);
    assertThat(write(2, 1, "1 INCR n")).isEqualTo(replies(Reply.ONE));
  }

  @Test
  void aKeyRepeatedWithoutEndIsRefused() {
    write(
        1,
        0,
        "1 ZADD z"
            + IntStream.range(0, 5000).mapToObj(n -> " 1 m" + n).collect(Collectors.joining()));

    assertThat(write(2, 1, "1 ZUNIONSTORE d 100000" + " z".repeat(100_000)).toString())
        .contains("OOM");
  }

  @Test
  void keptRepliesHoldNoMoreThanTheyAreCharged() {
    write(1, 0, "1 SETRANGE sparse 4000000 x", "1 HSET h f v g " + "w".repeat(60));

    assertThat(((Answer.Replies) write(2, 1, "1 DUMP sparse", "1 HGET h f")).replies())
        .map(reply -> ((Reply.Bulk) reply).bytes())
        .allSatisfy(bytes -> assertThat(bytes.array()).hasSize(bytes.length()));
  }

  @Test
  void aShortPieceIsMalformed() {
    assertThat(log.apply(new Request.Write(session, 1, 0, Bytes.utf8("x"), true)))
        .isInstanceOf(Answer.Malformed.class);
  }

  @Test
  void aMatchThatWouldTakeHoursIsRefused() {
    write(1, 0, "1 SET " + "a".repeat(400_000) + " v");

    assertThat(write(2, 1, "1 KEYS *" + "a".repeat(200_000) + "b").toString())
        .contains("pattern is too long");
  }

  @Test
  void logTimeNeverGoesBack() {
    write(1, 0, "1 SET k v PX 10");
    log.time += 11;
    log.apply(Step.TICK);
    log.time -= 1000;

    assertThat(write(2, 1, "1 GET k")).isEqualTo(replies(Reply.NIL));
  }

  @Test
  void aLargeReplyIsLeftToAWorker() {
    write(1, 0, "1 SETRANGE big 3000000 x");
    ReadBatch batch = new ReadBatch(TestLog.pack("1 STRLEN big", "1 GET big"));

    assertThat(log.machine.reader().read(batch, () -> log.time, new SeededRandom(1), true))
        .isEqualTo(ReadBatch.Progress.NEEDS_WORKER);
    assertThat(log.machine.reader().read(batch, () -> log.time, new SeededRandom(1), false))
        .isEqualTo(ReadBatch.Progress.DONE);
    assertThat(kinds(batch.answer())).containsExactly("Int", "Bulk");
  }

  @Test
  void aWriteIsAnsweredAsAReadOnlyIfItWouldChangeNothing() {
    write(1, 0, "1 SADD s a b");
    Function<Args, Reply> tryAsRead =
        args ->
            log.machine
                .reader()
                .read(
                    DataCommands.TABLE.lookup(args), 0, args, () -> log.time, new SeededRandom(1));
    String before = log.digest();

    assertThat(tryAsRead.apply(Args.ofText("SADD", "s", "b", "a"))).isEqualTo(Reply.ZERO);
    assertThat(tryAsRead.apply(Args.ofText("SADD", "s", "a", "c")))
        .isInstanceOf(Reply.Failure.class);
    assertThat(tryAsRead.apply(Args.ofText("SADD", "absent", "a")))
        .isInstanceOf(Reply.Failure.class);
    assertThat(log.digest()).isEqualTo(before);
  }

  @Test
  void theReadPathRefusesWrites() {
    ReadBatch batch = new ReadBatch(TestLog.pack("1 SET k v", "1 GET k", "1 NOPE"));

    assertThat(log.machine.reader().read(batch, () -> log.time, new SeededRandom(1), false))
        .isEqualTo(ReadBatch.Progress.DONE);
    assertThat(kinds(batch.answer())).containsExactly("Refusal", "Nil", "Refusal");
  }
}
