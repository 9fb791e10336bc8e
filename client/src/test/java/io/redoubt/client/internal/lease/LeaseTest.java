package io.redoubt.client.internal.lease;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class LeaseTest {
  /** Close to where the monotonic clock wraps round, which must not matter. */
  private static final long ORIGIN_NANOS = Long.MAX_VALUE - MILLISECONDS.toNanos(500);

  @Test
  void countsFromTheRequestLessATenth() {
    Lease lease = new Lease(1000, at(0), 0, at(200));
    assertThat(millisLeft(lease, at(200))).isEqualTo(700);
    assertThat(millisLeft(lease, at(899))).isEqualTo(1);
    assertThat(millisLeft(lease, at(900))).isZero();
  }

  @Test
  void addsNineTenthsOfTheTimeInTheQueue() {
    assertThat(millisLeft(new Lease(1000, at(0), 2000, at(2010)), at(2010))).isEqualTo(690);
  }

  @Test
  void believesNoMoreQueueingThanItSaw() {
    assertThat(millisLeft(new Lease(1000, at(0), Long.MAX_VALUE, at(50)), at(50))).isEqualTo(900);
  }

  @Test
  void isFreshWhileHalfIsLeft() {
    assertThat(new Lease(1000, at(0), 0, at(400)).isFresh(at(400))).isTrue();
    assertThat(new Lease(1000, at(0), 0, at(401)).isFresh(at(401))).isFalse();
    assertThat(new Lease(1000, at(0), 5000, at(5000)).isFresh(at(5000))).isFalse();
  }

  @Test
  void endsByWhicheverClockIsAhead() {
    assertThat(millisLeft(new Lease(1000, at(0), 0, at(0)), at(10, 60_000))).isZero();
    assertThat(millisLeft(new Lease(1000, at(0), 0, at(0)), at(900, -60_000))).isZero();
    assertThat(millisLeft(new Lease(1000, at(0), 0, at(0)), at(100, -60_000))).isEqualTo(800);
  }

  @Test
  void staysOverWhenTheWallClockComesBack() {
    Lease lease = new Lease(1000, at(0), 0, at(0));
    assertThat(millisLeft(lease, at(10, 60_000))).isZero();
    assertThat(millisLeft(lease, at(20))).isZero();
  }

  @Test
  void aRenewalIsDueAfterAThirdAndCountsFromItsRequest() {
    Lease lease = new Lease(3000, at(0), 0, at(100));
    assertThat(lease.nanosUntilRenewal(at(100))).isEqualTo(MILLISECONDS.toNanos(900));
    assertThat(lease.nanosUntilRenewal(at(1500))).isZero();
    lease.renewed(at(1500), at(2000));
    assertThat(millisLeft(lease, at(2000))).isEqualTo(2200);
  }

  @Test
  void aLateRenewalRevivesNothing() {
    Lease lease = new Lease(1000, at(0), 0, at(0));
    lease.renewed(at(800), at(900));
    assertThat(millisLeft(lease, at(900))).isZero();
  }

  /** Times are the client's. The leader's clock runs at {@code ratePercent} of that. */
  @Property(tries = 500, seed = "1")
  void isOverWhenTheLeadersLeaseIs(
      @ForAll @IntRange(min = 1) int leaseMillis,
      @ForAll @IntRange(max = 5000) int travel,
      @ForAll @IntRange(max = 1_000_000) int queued,
      @ForAll @IntRange(max = 5000) int travelBack,
      @ForAll @IntRange(min = 90, max = 110) int ratePercent) {
    long granted = (long) travel + queued;
    long arrived = granted + travelBack;
    Lease lease = new Lease(leaseMillis, at(0), (long) queued * ratePercent / 100, at(arrived));
    Moment endOnLeader =
        at(granted).plusNanos(MILLISECONDS.toNanos(leaseMillis) * 100 / ratePercent);
    assertThat(lease.leftNanos(endOnLeader)).isZero();
  }

  private static long millisLeft(Lease lease, Moment now) {
    return NANOSECONDS.toMillis(lease.leftNanos(now));
  }

  private static Moment at(long millis) {
    return at(millis, millis);
  }

  private static Moment at(long monotonicMillis, long wallMillis) {
    return new Moment(ORIGIN_NANOS + MILLISECONDS.toNanos(monotonicMillis), wallMillis);
  }
}
