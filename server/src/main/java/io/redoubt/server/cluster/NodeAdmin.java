package io.redoubt.server.cluster;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Throwables;
import io.redoubt.proto.v1.ClusterMap;
import io.redoubt.proto.v1.GetNodeStatusResponse;
import io.redoubt.proto.wire.Invocation;
import io.redoubt.raft.GroupStatus;
import io.redoubt.raft.RaftGroup;
import io.redoubt.raft.Threads;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.machine.Digest;
import io.redoubt.server.machine.GroupReport;
import io.redoubt.server.metrics.Activity;
import io.redoubt.server.shard.Router;
import io.redoubt.server.shard.Shard;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Serves operators' commands from this node's replicas and from the groups' leaders. */
final class NodeAdmin implements Admin {
  private static final Duration QUICK = Duration.ofMillis(900);
  private static final long POLL_MILLIS = 5;

  private final String self;
  private final MapCache cache;
  private final MetaGroup meta;
  private final MetaClient metaClient;
  private final SortedMap<Integer, Shard> shards;
  private final Router router;
  private final Duration timeout;
  private final Activity activity;
  private final long startedMillis = System.currentTimeMillis();

  /** These commands wait, so they get threads of their own, but only a few. */
  private final ExecutorService threads = Executors.newFixedThreadPool(4, Threads.named("admin"));

  NodeAdmin(
      String self,
      MapCache cache,
      MetaGroup meta,
      MetaClient metaClient,
      SortedMap<Integer, Shard> shards,
      Router router,
      Activity activity,
      Duration timeout) {
    this.self = self;
    this.cache = cache;
    this.meta = meta;
    this.metaClient = metaClient;
    this.shards = shards;
    this.router = router;
    this.activity = activity;
    this.timeout = timeout;
  }

  @Override
  public ClusterMap map() {
    return cache.view().state().getMap();
  }

  @Override
  public GetNodeStatusResponse status() {
    String version =
        Objects.requireNonNullElse(getClass().getPackage().getImplementationVersion(), "unknown");
    GetNodeStatusResponse.Builder status =
        GetNodeStatusResponse.newBuilder()
            .setId(self)
            .setVersion(version)
            .setTotals(activity.totals())
            .setPid(ProcessHandle.current().pid());
    shards.forEach(
        (number, shard) ->
            status.addReplicas(
                describe(Shard.nameOf(number), shard.group())
                    .mergeFrom(shard.contents())
                    .setMemoryLimitBytes(
                        cache.view().groups().get(number).limits().memoryBytes())));
    return status.addReplicas(describe(MetaGroup.NAME, meta.group())).build();
  }

  private static GetNodeStatusResponse.Replica.Builder describe(String name, RaftGroup<?> group) {
    GroupStatus status = group.status();
    return GetNodeStatusResponse.Replica.newBuilder()
        .setGroup(name)
        .setLeader(Objects.requireNonNullElse(status.leader(), ""))
        .setServing(status.serving())
        .setTerm(status.term())
        .setAppliedIndex(status.appliedIndex())
        .setSnapshotIndex(status.snapshotIndex())
        .setFirstLogIndex(status.firstLogIndex())
        .setLagEntries(status.lagEntries())
        .setUnreachableReplicas(status.unreachableReplicas());
  }

  @Override
  public Activity activity() {
    return activity;
  }

  @Override
  public CompletableFuture<Usage> usage() {
    return router
        .reports(QUICK)
        .thenApply(
            reports ->
                new Usage(
                    sums(reports, GroupReport::keys),
                    sums(reports, GroupReport::expiring),
                    reports.stream().mapToLong(GroupReport::usedBytes).sum(),
                    reports.stream().mapToLong(GroupReport::evictedKeys).sum(),
                    reports.stream().mapToLong(GroupReport::expiredKeys).sum(),
                    reports.stream().mapToLong(GroupReport::scripts).max().orElse(0)));
  }

  @Override
  public CompletableFuture<IntSupplier> countReplicas() {
    return router
        .reports(timeout)
        .thenApply(
            reports ->
                () ->
                    Math.max(
                        assuredReplicas(),
                        IntStream.range(0, reports.size())
                            .map(group -> copies(group, reports.get(group).logIndex()) - 1)
                            .min()
                            .orElseThrow()));
  }

  private int copies(int group, long index) {
    Shard shard = shards.get(group);
    return shard == null ? 0 : shard.group().replicasThatApplied(index);
  }

  private static List<Long> sums(
      List<GroupReport> reports, Function<GroupReport, List<Long>> byDatabase) {
    return IntStream.range(0, Invocation.DATABASES)
        .mapToObj(
            database ->
                reports.stream().mapToLong(report -> byDatabase.apply(report).get(database)).sum())
        .toList();
  }

  @Override
  public Map<String, String> cachedSettings() {
    return cache.view().settings();
  }

  @Override
  public CompletableFuture<Map<String, String>> settings() {
    return inBackground(
        () -> {
          metaClient.refresh();
          return cachedSettings();
        });
  }

  @Override
  public CompletableFuture<?> changeSettings(Map<String, String> changes) {
    return inBackground(
        () -> {
          Map<String, String> parsed = Settings.parse(changes);
          long version =
              metaClient
                  .update(state -> state.putAllSettings(parsed), timeout)
                  .getMap()
                  .getVersion();
          if (!await(
              timeout,
              () ->
                  reports().stream().mapToLong(GroupReport::configVersion).min().orElse(0)
                      >= version)) {
            throw new CommandException(
                "UNCERTAIN The change is stored, but not every group follows it yet");
          }
          return version;
        });
  }

  @Override
  public CompletableFuture<?> snapshot() {
    return inBackground(
        () -> {
          catchUp();
          for (RaftGroup<?> group : groups()) {
            group.snapshot().get();
          }
          return true;
        });
  }

  @Override
  public long lastSnapshotSeconds() {
    long millis =
        groups().stream().mapToLong(group -> group.status().snapshotMillis()).max().orElse(0);
    return MILLISECONDS.toSeconds(Math.max(millis, startedMillis));
  }

  @Override
  public CompletableFuture<String> digest() {
    return inBackground(
        () -> {
          catchUp();
          Digest digest = new Digest();
          shards.values().forEach(shard -> shard.addTo(digest));
          return digest.hex();
        });
  }

  /**
   * Followers hear of a commit late. This waits until they have what leaders had, if any answer.
   */
  private void catchUp() throws InterruptedException {
    List<GroupReport> reports = reports();
    if (!reports.isEmpty()) {
      boolean unused =
          await(
              timeout,
              () ->
                  shards.entrySet().stream()
                      .allMatch(
                          shard ->
                              shard.getValue().logIndex()
                                  >= reports.get(shard.getKey()).logIndex()));
    }
  }

  /** None if a group has no leader. */
  private List<GroupReport> reports() {
    return router.reports(QUICK).exceptionally(noLeader -> List.of()).join();
  }

  private List<RaftGroup<?>> groups() {
    return Stream.concat(shards.values().stream().map(Shard::group), Stream.of(meta.group()))
        .toList();
  }

  private static boolean await(Duration timeout, BooleanSupplier condition)
      throws InterruptedException {
    long deadline = System.nanoTime() + timeout.toNanos();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - deadline > 0) {
        return false;
      }
      Thread.sleep(POLL_MILLIS);
    }
    return true;
  }

  private <T> CompletableFuture<T> inBackground(Callable<T> work) {
    CompletableFuture<T> result = new CompletableFuture<>();
    threads.execute(
        () -> {
          try {
            result.complete(work.call());
          } catch (CommandException refusal) {
            result.completeExceptionally(refusal);
          } catch (Exception e) {
            result.completeExceptionally(
                new CommandException("ERR " + Throwables.getRootCause(e).getMessage()));
          }
        });
    return result;
  }
}
