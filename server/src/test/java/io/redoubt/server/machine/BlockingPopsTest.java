package io.redoubt.server.machine;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.server.wait.Topic;
import io.redoubt.server.wait.Waiters;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BlockingPopsTest {
  private final TestLog log = new TestLog();
  private final TestOrigin waiter = new TestOrigin(log);
  private final TestOrigin writer = new TestOrigin(log);

  /** The letters are tickets, which count the waits from 1, and replies. */
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          in order       | BLPOP k 0; BRPOP k 0; BLPOP k 0 | RPUSH k a b | [1 [k a] 2 [k b]]
          a repeated key | BLPOP k j k 0.5 | RPUSH k a b; RPUSH j c | [1 [k a]]
          counts         | BLMPOP 0 2 j k RIGHT COUNT 2; BLMPOP 0 1 k LEFT COUNT 9 | RPUSH k a b c | [1 [k [c b]] 2 [k [a]]]
          sorted sets    | BZPOPMAX k 0; BZPOPMIN k 0; BZMPOP 0 1 k MIN COUNT 9 | ZADD k 1 a 2 b 3 c | [1 [k c 3] 2 [k a 1] 3 [k [[b 2]]]]
          another type   | BLPOP k 0 | SET k x; DEL k; SADD k x; DEL k; RPUSH k a | [1 [k a]]
          a shared key   | BLPOP k 0; BZPOPMIN k 0; BLPOP k 0 | ZADD k 1 a; RPUSH k b c | [2 [k a 1] 1 [k b] 3 [k c]]
          a spoilt key   | BLPOP j k 0 | SET j x; RPUSH k a | [1 [k a]]
          the waking key | BLPOP j k 0; BLPOP j 0 | EVAL redis.call('rpush','k','a')redis.call('rpush','j','b') 0 | [1 [k a] 2 [j b]]
          gone again     | BLPOP k 0 | EVAL redis.call('rpush','k','a')redis.call('del','k') 0 | []
          a rename       | BLPOP k 0 | RPUSH j a; RENAME j k | [1 [k a]]
          a sort         | BLPOP k 0 | RPUSH j 2 1; SORT j STORE k | [1 [k 1]]
          another db     | BLPOP k 0 | RPUSH j a; MOVE j 1; EVAL redis.call('select',1)redis.call('rename','j','k') 0 | []
          a swap         | BLPOP k 0 | RPUSH j a; COPY j k DB 1; SWAPDB 0 1 | [1 [k a]]
          a chain        | BLPOP c 0; BRPOPLPUSH b c 0; BLMOVE a b LEFT LEFT 0 | RPUSH a x | [3 x 2 x 1 [c x]]
          a circle       | BRPOPLPUSH a b 0; BRPOPLPUSH b a 0 | RPUSH a x | [1 x 2 x]
          a bad target   | BRPOPLPUSH k j 0; BLPOP k 0 | SET j x; RPUSH k a | [1 WRONGTYPE Operation against a key holding the wrong kind of value 2 [k a]]
          """)
  void scenarios(String name, String waits, String writes, String letters) {
    for (String wait : waits.split("; ", -1)) {
      assertThat(waiter.call(wait)).startsWith("parked");
    }
    for (String write : writes.split("; ", -1)) {
      assertThat(writer.call(write)).doesNotStartWith("ERR");
    }
    assertThat(waiter.letters()).isEqualTo(letters);
  }

  @Test
  void aScriptDoesNotWait() {
    assertThat(waiter.call("EVAL return(redis.call('blpop','k',0)) 0")).isEqualTo("nil");
    assertThat(log.machine.waiters().isEmpty()).isTrue();
  }

  @Test
  void aCancelledWaiterTakesNothing() {
    waiter.call("BLPOP k 0");
    waiter.cancel(1);
    writer.call("RPUSH k a");
    assertThat(waiter.letters()).isEqualTo("[1 nil]");
    assertThat(writer.call("LLEN k")).isEqualTo("1");
  }

  @Test
  void aWaiterChangesNothingDuringAPauseAndIsServedAfterIt() {
    waiter.call("BLPOP k 0");
    log.apply(new Step.Attend(waiter.session, false));
    writer.call("RPUSH k a");
    writer.call(BackupCommands.PAUSE + " 7");
    log.apply(new Step.Attend(waiter.session, true));
    writer.call(BackupCommands.CAPTURE + " 7");
    assertThat(waiter.letters()).isEqualTo("[]");
    assertThat(log.machine.nextAlarm()).isLessThan(Long.MAX_VALUE);

    List<Bytes> parts = new ArrayList<>();
    log.machine.waiters().capture().accept(parts::add);
    Waiters restored = new Waiters(bytes -> {});
    restored.restore(parts.iterator());
    restored.signalPostponed();
    assertThat(restored.takeChanged()).isEqualTo(new Topic(Topic.Kind.LIST, Bytes.utf8("k")));

    assertThat(writer.call("LPOP k")).isEqualTo("nil");
    assertThat(waiter.letters()).isEqualTo("[1 [k a]]");
    assertThat(log.machine.nextAlarm()).isEqualTo(Long.MAX_VALUE);
  }

  @Test
  void moreThanSessionsMayHoldIsHandedOverAsTheyConfirm() {
    int count = 800;
    String element = "x".repeat(50_000);
    for (int i = 0; i < count; i++) {
      waiter.call("BLPOP k 0");
      writer.call("RPUSH staged " + element);
    }
    writer.call("RENAME staged k");
    assertThat(log.machine.waiters().size()).isBetween(1, count - 1);

    StringBuilder letters = new StringBuilder();
    for (String next = waiter.letters(); !next.equals("[]"); next = waiter.letters()) {
      letters.append(next.replace(element, "x").replaceAll("[\\[\\]]", "")).append(' ');
      waiter.call("LLEN k");
    }
    assertThat(letters.toString())
        .isEqualTo(IntStream.rangeClosed(1, count).mapToObj(i -> i + " k x ").collect(joining()));
  }

  @Test
  void aReplyThatCanNeverFitLeavesItsElements() {
    waiter.call("BLMPOP 0 1 k LEFT COUNT 99");
    for (int i = 0; i < 20; i++) {
      writer.call("RPUSH staged " + "x".repeat(1_000_000));
    }
    writer.call("RENAME staged k");
    assertThat(waiter.letters()).startsWith("[1 OOM");
    assertThat(writer.call("LLEN k")).isEqualTo("20");
  }

  /** At a cost of the waiters times the writes, this would take minutes. */
  @Test
  @Timeout(30)
  void waitersForAnotherTypeCostAWriteNothing() {
    int count = 20_000;
    for (int i = 0; i < count; i++) {
      waiter.call("BZPOPMIN k 0");
    }
    for (int i = 0; i < count; i++) {
      writer.call("INCR k");
    }
    assertThat(log.machine.waiters().size()).isEqualTo(count);
  }
}
