package io.redoubt.client;

import static com.google.common.base.Preconditions.checkArgument;

import io.redoubt.client.internal.lease.Connector;
import io.redoubt.client.internal.lease.MajorityOf;
import io.redoubt.client.internal.lease.Site;
import io.redoubt.client.internal.lease.Terms;
import io.redoubt.client.internal.lease.Voter;
import io.redoubt.client.internal.stream.Dispatcher;
import io.redoubt.proto.slot.Slots;
import io.redoubt.proto.wire.Bytes;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Locks that outlive a whole cluster: each is held on a majority of several. All clients of a lock
 * must name the same clusters, in any order. Waiters retry after random pauses, so unlike those of
 * {@link Redoubt#lock} they are not served in order.
 */
public final class Redlock implements AutoCloseable {
  private static final int MAX_VOTERS = 64;

  private final List<Voter> voters;
  private final List<Connector> connectors;

  /** A record, so that voters on one client are equal. */
  private record Connected(Site site) implements Supplier<Optional<Site>> {
    @Override
    public Optional<Site> get() {
      return Optional.of(site);
    }
  }

  private Redlock(List<Voter> voters, List<Connector> connectors) {
    this.voters = voters;
    this.connectors = connectors;
  }

  /** Uses clients that are already connected, one for each cluster. They stay the caller's. */
  public static Redlock across(Redoubt... clusters) {
    checkCount(clusters.length);
    checkArgument(
        Arrays.stream(clusters).distinct().count() == clusters.length, "a cluster is given twice");
    return new Redlock(Arrays.stream(clusters).map(store -> voter(store, "")).toList(), List.of());
  }

  /**
   * Makes a client for each cluster, and returns when a majority is connected. It keeps trying the
   * others in the background. {@link #close} ends them all.
   *
   * @throws io.redoubt.client.error.UnreachableException if no majority answers
   * @throws io.redoubt.client.error.WrongPasswordException if that is for want of a password
   */
  public static Redlock connect(Redoubt.Builder... clusters) {
    checkCount(clusters.length);
    List<Dispatcher.Settings> settings =
        Arrays.stream(clusters).map(Redoubt.Builder::settings).toList();
    List<Connector> connectors = Connector.connectMajority(settings);
    return new Redlock(connectors.stream().map(it -> new Voter(it::site, "")).toList(), connectors);
  }

  /**
   * Spreads each lock over {@code count} slots of one cluster, evenly spaced, so that it outlives a
   * minority of their groups. The slots depend on {@code count} alone, which all clients must agree
   * on. It is best the number of groups.
   */
  public static Redlock acrossGroups(Redoubt store, int count) {
    checkCount(count);
    return new Redlock(
        IntStream.range(0, count)
            .mapToObj(i -> voter(store, tagOf((2 * i + 1) * Slots.COUNT / (2 * count))))
            .toList(),
        List.of());
  }

  public DistributedLock lock(String name) {
    return new DistributedLock(new MajorityOf(voters, name), Terms.DEFAULT);
  }

  /** Closes the clients that {@link #connect} made, which releases their locks. */
  @Override
  public void close() {
    connectors.forEach(Connector::close);
  }

  /** The smallest number that hashes to the slot, in braces. */
  private static String tagOf(int slot) {
    int number = 0;
    while (Slots.of(Bytes.decimal(number)) != slot) {
      number++;
    }
    return "{" + number + "}";
  }

  private static Voter voter(Redoubt store, String prefix) {
    return new Voter(new Connected(store.site), prefix);
  }

  private static void checkCount(int count) {
    checkArgument(
        count > 0 && count <= MAX_VOTERS,
        "a Redlock spans 1 to %s clusters or groups, not %s",
        MAX_VOTERS,
        count);
  }
}
