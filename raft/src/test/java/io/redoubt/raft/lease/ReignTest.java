package io.redoubt.raft.lease;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReignTest {
  private final Deque<Runnable> rounds = new ArrayDeque<>();
  private final List<String> heard = new ArrayList<>();
  private long nanos;
  private long wallMillis = 1_000_000;

  private final Reign reign =
      new Reign(
          7,
          rounds::add,
          new Reign.Clocks() {
            @Override
            public long nanos() {
              return nanos;
            }

            @Override
            public long wallMillis() {
              return wallMillis;
            }
          });

  private void pass(long millis) {
    nanos += MILLISECONDS.toNanos(millis);
    wallMillis += millis;
  }

  private void read(String name) {
    reign.confirm(confirmed -> heard.add(name + ":" + confirmed));
  }

  @Test
  void aReadNeverRidesOnARoundThatBeganBeforeIt() {
    read("first");
    read("second");
    read("third");
    assertThat(rounds).hasSize(1);

    rounds.remove().run();
    assertThat(heard).containsExactly("first:true");

    rounds.remove().run();
    assertThat(heard).containsExactly("first:true", "second:true", "third:true");
    assertThat(rounds).isEmpty();
  }

  @Test
  void theLeaseCountsFromTheStartOfItsRound() {
    assertThat(reign.holdsLease()).isFalse();
    read("slow");
    pass(89);
    rounds.remove().run();
    assertThat(reign.holdsLease()).isTrue();

    pass(1);
    assertThat(reign.holdsLease()).isFalse();
  }

  @Test
  void aLeaseInUseIsRenewedAndAnIdleOneIsNot() {
    read("first");
    rounds.remove().run();
    pass(50);
    assertThat(rounds).isEmpty();

    assertThat(reign.holdsLease()).isTrue();
    rounds.remove().run();
    pass(80);
    assertThat(reign.holdsLease()).isTrue();
  }

  @Test
  void eitherClockCanEndTheLease() {
    read("first");
    rounds.remove().run();

    wallMillis += 90;
    assertThat(reign.holdsLease()).as("after a suspension").isFalse();
    wallMillis -= 91;
    assertThat(reign.holdsLease()).as("after the wall clock went back").isFalse();
    wallMillis += 1;
    nanos += MILLISECONDS.toNanos(90);
    assertThat(reign.holdsLease()).as("while the wall clock stands still").isFalse();
  }

  @Test
  void theEndFailsEveryReadAndALateRoundRevivesNothing() {
    read("first");
    read("second");
    reign.end();
    read("third");
    rounds.remove().run();

    assertThat(heard).containsExactly("first:false", "second:false", "third:false");
    assertThat(reign.holdsLease()).isFalse();
  }
}
