package io.redoubt.it.sdk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redoubt.client.Commands;
import io.redoubt.client.HeldLock;
import io.redoubt.client.LockInfo;
import io.redoubt.client.error.CommandRefusedException;
import io.redoubt.client.error.LockLostException;
import io.redoubt.client.error.LossReason;
import io.redoubt.it.harness.Cluster;
import io.redoubt.it.harness.Poll;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a holder can do, and how it learns of a loss. */
abstract class HoldCases extends LockCases {
  private static final Duration LEASE = Duration.ofSeconds(2);

  HoldCases(Cluster cluster) {
    super(cluster);
  }

  @Test
  void aRenewedLeaseOutlastsAFixedOneWhileCallbacksBlock() {
    HeldLock renewed = store.lock(name).withLease(LEASE).acquire();
    HeldLock fixed = store.lock("fixed " + name).withFixedLease(LEASE).acquire();
    CompletableFuture<Boolean> testIsOver = new CompletableFuture<>();
    store
        .lock("brief " + name)
        .withFixedLease(LEASE.dividedBy(2))
        .acquire()
        .onLost(reason -> testIsOver.join());
    CompletableFuture<LossReason> loss = lossOf(fixed);

    awaitFree("fixed " + name);
    assertThat(fixed.isHeld()).isFalse();
    assertThat(fixed.extend()).isFalse();
    assertThat(loss.join()).isEqualTo(LossReason.EXPIRED);
    assertThat(lossOf(fixed)).isCompletedWithValue(LossReason.EXPIRED);
    assertThat(renewed.isHeld()).isTrue();
    assertThat(rival.lock(name).tryAcquire()).isEmpty();
    testIsOver.complete(true);
  }

  @Test
  void extendingStartsAFixedLeaseAfresh() {
    HeldLock held = store.lock(name).withFixedLease(HOUR).acquire();
    long start = System.nanoTime();
    Duration before = held.timeLeft();
    Poll.sleep(BRIEF);
    assertThat(held.extend()).isTrue();
    Duration gained = held.timeLeft().minus(before).plusNanos(System.nanoTime() - start);
    assertThat(gained).isGreaterThan(BRIEF.dividedBy(2));
  }

  @Test
  void closingIsNoLoss() {
    HeldLock held = store.lock(name).acquire();
    CompletableFuture<LossReason> loss = lossOf(held);
    held.close();
    assertThat(held.extend()).isFalse();
    store.close();
    assertThat(loss).isNotDone();
    assertThat(lossOf(held)).isNotDone();
  }

  @Test
  void fencedCommandsWorkOnlyWhileTheLockIsHeld() {
    String key = "{" + name + "}:count";
    HeldLock held = store.lock(name).withLease(HOUR).acquire();
    CompletableFuture<LossReason> loss = lossOf(held);
    Commands<String, String> fenced = held.fenced();
    fenced.set(key, "1");
    assertThat(fenced.async().incr(key).join()).isEqualTo(2);
    assertThat(fenced.execute("INCR", key).asLong()).isEqualTo(3);
    assertThat(fenced.get(key)).contains("3");
    assertThatThrownBy(() -> fenced.lpush(key, "x")).hasMessageStartingWith("WRONGTYPE");
    String far = cluster.tagOf((cluster.groupOf(name) + 1) % cluster.groups());
    assertThatThrownBy(() -> fenced.incr(far)).isInstanceOf(CommandRefusedException.class);
    assertThat(held.isHeld()).isTrue();

    assertThat(rival.locks().forceFree(name)).isEqualTo(1);
    assertThatThrownBy(() -> fenced.incr(key)).isInstanceOf(LockLostException.class);
    assertThatThrownBy(fenced.bytes().async().incr(key.getBytes(UTF_8))::join)
        .hasCauseInstanceOf(LockLostException.class);
    assertThat(store.get(key)).contains("3");
    assertThat(held.isHeld()).isFalse();
    assertThat(loss.join()).isEqualTo(LossReason.REVOKED);
  }

  @Test
  void aRenewalFindsOutThatTheLockWasForcedFree() {
    HeldLock held = store.lock(name).withLease(HOUR).acquire();
    assertThat(rival.locks().forceFree(name)).isEqualTo(1);
    HeldLock next = rival.lock(name).acquire();
    assertThat(held.extend()).isFalse();
    assertThat(lossOf(held)).isCompletedWithValue(LossReason.REVOKED);
    held.close();
    assertThat(next.extend()).isTrue();
  }

  @Test
  void heldLocksAreListedInPages() {
    String prefix = "~" + name;
    long token = store.lock(prefix + 0).withLease(HOUR).acquire().fencingToken();
    IntStream.range(1, 5).forEach(i -> store.lock(prefix + i).acquire());
    List<LockInfo> page = rival.locks().listAfter(prefix, 3);
    assertThat(page).extracting(LockInfo::name).containsExactly(prefix + 0, prefix + 1, prefix + 2);
    assertThat(page.get(0).fencingToken()).isEqualTo(token);
    assertThat(page.get(0).timeLeft()).isBetween(HOUR.minus(LONG), HOUR);
    assertThat(page).extracting(LockInfo::owner).doesNotHaveDuplicates();
    assertThat(rival.locks().listAfter(prefix + 2, 3)).hasSize(2);
    assertThat(rival.locks().list(100)).extracting(LockInfo::name).contains(prefix + 4).isSorted();
  }
}
