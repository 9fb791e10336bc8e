package io.redoubt.server.machine;

import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.proto.wire.Bytes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LocksTest {
  private final TestLog log = new TestLog();
  private final TestOrigin a = new TestOrigin(log);
  private final TestOrigin b = new TestOrigin(log);
  private final TestOrigin c = new TestOrigin(log);

  private void pass(long millis) {
    log.monotonic += millis;
    log.apply(Step.TICK);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          one holder       | ACQUIRE l a 9; ACQUIRE l b 9; RELEASE l 1; ACQUIRE l b 9 | 1; nil; 1; 2
          asking again     | ACQUIRE l a 9; ACQUIRE l a 9; RELEASE l 1; RELEASE l 1   | 1; 1; 1; 0
          another's token  | ACQUIRE l a 9; ACQUIRE m a 9; RELEASE l 2; RENEW l 2 9   | 1; 2; 0; 0
          readers          | ACQUIRE l a 9 SHARED; ACQUIRE l b 9 shared; ACQUIRE l c 9 | 1; 2; nil
          a writer         | ACQUIRE l a 9; ACQUIRE l b 9 SHARED                      | 1; nil
          permits          | ACQUIRE l a 9 LIMIT 3 PERMITS 2; ACQUIRE l b 9 LIMIT 3 PERMITS 2; ACQUIRE l c 9 LIMIT 3 | 1; nil; 2
          another limit    | ACQUIRE l a 9 LIMIT 3; ACQUIRE l b 9 LIMIT 4             | 1; nil
          abandon          | ACQUIRE l a 9; ABANDON l b; ABANDON l a; INFO l          | 1; 0; 1; nil
          raise            | ACQUIRE l a 9; RAISE l 1 70; RELEASE l 1; RELEASE l 70; ACQUIRE l b 9 | 1; 1; 0; 1; 71
          break            | ACQUIRE l a 9 SHARED; ACQUIRE l b 9 SHARED; BREAK l; RENEW l 1 9 | 1; 2; 2; 0
          info             | ACQUIRE l a 9 WITHWAIT; INFO l | [1 0]; [name l owner a token 1 ttl 9 waiters 0 holders 1]
          a fenced write   | ACQUIRE l a 9; EXEC l 1 INCR n; RELEASE l 1; EXEC l 1 INCR n | 1; 1; 1; LOCKLOST the lock is not held with this token
          no fenced wait   | ACQUIRE l a 9; EXEC l 1 LOCK.ACQUIRE l b 9 WAIT 5; INFO l | 1; nil; [name l owner a token 1 ttl 9 waiters 0 holders 1]
          """)
  void scenarios(String name, String commands, String replies) {
    assertThat(Arrays.stream(commands.split("; ")).map(command -> a.call("LOCK." + command)))
        .containsExactly(replies.split("; "));
  }

  @ParameterizedTest
  @CsvSource({
    "ACQUIRE l a 0",
    "ACQUIRE l a 2147483648",
    "ACQUIRE l  9",
    "ACQUIRE l a 9 WAIT",
    "ACQUIRE l a 9 WAIT -1",
    "ACQUIRE l a 9 WAIT 1 WAIT 1",
    "ACQUIRE l a 9 SHARED LIMIT 2",
    "ACQUIRE l a 9 PERMITS 1",
    "ACQUIRE l a 9 LIMIT 2 PERMITS 3",
    "ACQUIRE held a 9 SHARED",
    "RENEW held x 9",
    "RAISE held 1 0",
    "RAISE held 1 9007199254740993",
    "EXEC held 1 FLUSHALL",
    "EXEC held 1 LOCK.EXEC held 1 GET k",
    "EXEC held 1 GET",
    "OBSERVE held 1 WAIT",
    "LIST COUNT 0"
  })
  void badInputIsRefusedAndChangesNothing(String command) {
    a.call("LOCK.ACQUIRE held a 9");
    String before = a.call("LOCK.LIST");
    assertThat(a.call("LOCK." + command)).startsWith("ERR").doesNotContain("internal");
    assertThat(a.call("LOCK.LIST")).isEqualTo(before);
  }

  @Test
  void theEntryThatFreesALockGrantsItToTheFirstWaiter() {
    a.call("LOCK.ACQUIRE l a 1000");
    assertThat(b.call("LOCK.ACQUIRE l b 1000 WAIT 5000 WITHWAIT")).isEqualTo("parked 1");
    assertThat(c.call("LOCK.ACQUIRE l c 1000 WAIT 5000")).isEqualTo("parked 2");
    pass(300);
    a.call("LOCK.RELEASE l 1");
    assertThat(b.letters()).isEqualTo("[1 [2 300]]");
    pass(1000);
    assertThat(c.letters()).isEqualTo("[]");
    pass(1);
    assertThat(c.letters()).isEqualTo("[2 3]");
  }

  @Test
  void readersQueueBehindAWriterUntilItGivesUp() {
    a.call("LOCK.ACQUIRE l a 1000 SHARED");
    b.call("LOCK.ACQUIRE l b 1000 WAIT 5000");
    assertThat(c.call("LOCK.ACQUIRE l c 1000 SHARED")).isEqualTo("nil");
    c.call("LOCK.ACQUIRE l c 1000 SHARED WAIT 5000");
    c.call("LOCK.ACQUIRE l d 1000 SHARED WAIT 5000");
    a.cancel(1);
    assertThat(b.letters()).as("another session cannot cancel").isEqualTo("[]");
    b.cancel(1);
    assertThat(b.letters()).isEqualTo("[1 nil]");
    assertThat(c.letters()).isEqualTo("[2 2 3 3]");
  }

  @Test
  void anOldRequestOfTheHolderDoesNotShortenItsLease() {
    a.call("LOCK.ACQUIRE l a 1000");
    b.call("LOCK.ACQUIRE l b 10 WAIT 5000");
    log.apply(new Step.Attend(b.session, false));
    a.call("LOCK.RELEASE l 1");
    c.call("LOCK.ACQUIRE l b 30000");
    log.apply(new Step.Attend(b.session, true));
    assertThat(b.letters()).isEqualTo("[1 2]");
    pass(30_000);
    assertThat(a.call("LOCK.ACQUIRE l a 1000")).isEqualTo("nil");
  }

  @Test
  void abandoningEndsTheOwnersWaitToo() {
    a.call("LOCK.ACQUIRE l a 1000");
    b.call("LOCK.ACQUIRE l b 1000 WAIT 5000");
    log.apply(new Step.Attend(b.session, false));
    c.call("LOCK.ABANDON l b");
    assertThat(b.letters()).isEqualTo("[1 nil]");
  }

  @Test
  void aCancelThatComesLateLeavesTheGrant() {
    a.call("LOCK.ACQUIRE l a 1000");
    b.call("LOCK.ACQUIRE l b 1000 WAIT 5");
    a.call("LOCK.RELEASE l 1");
    b.cancel(1);
    assertThat(b.letters()).isEqualTo("[1 2]");
  }

  @Test
  void aWaiterThatIsAwayIsSkippedButKeepsItsPlace() {
    a.call("LOCK.ACQUIRE l a 1000");
    b.call("LOCK.ACQUIRE l b 1000 WAIT 5000");
    c.call("LOCK.ACQUIRE l c 1000 WAIT 5000");
    c.call("LOCK.ACQUIRE l d 1000 WAIT 5000");
    log.apply(new Step.Attend(b.session, false));
    a.call("LOCK.RELEASE l 1");
    assertThat(c.letters()).isEqualTo("[2 2]");
    log.apply(new Step.Attend(b.session, true));
    c.call("LOCK.RELEASE l 2");
    assertThat(b.letters()).isEqualTo("[1 3]");
  }

  @Test
  void aNewLeaderNeitherServesNorSkipsAWaiterBeforeItKnowsWhetherItIsThere() {
    a.call("LOCK.ACQUIRE l a 1000");
    b.call("LOCK.ACQUIRE l b 1000 WAIT 5000");
    c.call("LOCK.ACQUIRE l c 1000 WAIT 5000");
    log.term++;
    log.apply(new Step.Attend(c.session, true));
    a.call("LOCK.RELEASE l 1");
    assertThat(b.letters() + c.letters()).isEqualTo("[][]");
    log.apply(new Step.Attend(b.session, false));
    assertThat(c.letters()).isEqualTo("[2 2]");
  }

  @Test
  void leasesIgnoreWallTimeAndStartAfreshUnderANewLeader() {
    a.call("LOCK.ACQUIRE l a 1000");
    log.time += 3_600_000;
    pass(900);
    log.term++;
    pass(-77_000_000);
    pass(1000);
    assertThat(b.call("LOCK.ACQUIRE l b 1000")).isEqualTo("nil");
    pass(1);
    assertThat(b.call("LOCK.ACQUIRE l b 1000")).isEqualTo("2");
  }

  @Test
  void observersHearOfTheNextHolder() {
    a.call("LOCK.ACQUIRE l a 1000");
    b.call("LOCK.ACQUIRE l b 1000 WAIT 5000");
    c.call("LOCK.OBSERVE l 1 WAIT 5000");
    a.call("LOCK.RENEW l 1 1000");
    assertThat(c.letters()).isEqualTo("[]");
    a.call("LOCK.RELEASE l 1");
    assertThat(c.letters()).contains("owner b token 2");
    b.call("LOCK.RELEASE l 2");
    assertThat(c.call("LOCK.OBSERVE l 2")).isEqualTo("[]");
  }

  @Test
  void aSessionLastsWhileItsOriginWaitsAndTakesItsWaitersWithIt() {
    a.call("LOCK.ACQUIRE l a 1000");
    b.call("LOCK.ACQUIRE l b 1000 WAIT 5000");
    log.apply(new Step.EndIdleSessions(Long.MAX_VALUE));
    assertThat(log.machine.waiters().sessions()).containsExactly(b.session);
    log.apply(new Step.Attend(b.session, false));
    log.apply(new Step.EndIdleSessions(Long.MAX_VALUE));
    pass(1001);
    assertThat(log.machine.keyspace().footprint()).isZero();
  }

  @Test
  void aFullStoreStillGrantsLocksButNotWithoutLimit() {
    for (int i = 0; !a.call("SETRANGE k" + i + " 100000 x").startsWith("OOM"); ) {
      i++;
    }
    int granted = 0;
    while (!a.call("LOCK.ACQUIRE l" + granted + " a 1000").startsWith("OOM")) {
      granted++;
    }
    assertThat(granted).isBetween(3000, 5000);
    assertThat(a.call("FLUSHALL")).isEqualTo("OK");
    assertThat(log.machine.locks().size()).isEqualTo(granted);
  }

  /** One machine is replaced by its own snapshot at random, and must answer as the other does. */
  @Test
  void aRestoredMachineGoesOnAsTheOriginalDoes() {
    for (int seed = 0; seed < 20; seed++) {
      assertThat(transcript(seed, true)).as("seed " + seed).isEqualTo(transcript(seed, false));
    }
  }

  private static List<String> transcript(int seed, boolean restoring) {
    Random random = new Random(seed);
    TestLog log = new TestLog();
    List<TestOrigin> origins = Stream.generate(() -> new TestOrigin(log)).limit(3).toList();
    List<String> seen = new ArrayList<>();
    for (int i = 0; i < 400; i++) {
      TestOrigin origin = origins.get(random.nextInt(3));
      String name = " l" + random.nextInt(2) + " ";
      String owner = "o" + random.nextInt(6);
      String mode = List.of("", " SHARED", " LIMIT 2").get(random.nextInt(3));
      log.monotonic += random.nextInt(10);
      switch (random.nextInt(9)) {
        case 0, 1, 2 ->
            seen.add(origin.call("LOCK.ACQUIRE" + name + owner + " 90 WAIT 9 WITHWAIT" + mode));
        case 3 -> seen.add(origin.call("LOCK.ABANDON" + name + owner));
        case 4 -> seen.add(origin.call("LOCK.OBSERVE" + name + "0 WAIT 9"));
        case 5 -> origin.cancel(random.nextInt(i / 3 + 1));
        case 6 -> log.apply(new Step.Attend(origin.session, random.nextInt(4) > 0));
        case 7 -> log.term += random.nextInt(5) / 4;
        default -> seen.add(origin.letters() + log.machine.keyspace().footprint());
      }
      if (restoring && i % 7 == 0) {
        List<Bytes> parts = new ArrayList<>();
        log.machine.capture().rest().accept(parts::add);
        log.machine = Machine.restore(TestLog.HASHER, parts.iterator(), (database, id) -> {});
      }
    }
    return seen;
  }
}
