package io.redoubt.server.cluster;

import static java.util.Objects.requireNonNull;

import com.google.common.io.Closer;
import com.google.common.net.HostAndPort;
import io.grpc.ManagedChannel;
import io.grpc.ServerServiceDefinition;
import io.redoubt.proto.v1.ClusterMap;
import io.redoubt.raft.HostOptions;
import io.redoubt.raft.Threads;
import io.redoubt.raft.jraft.RaftHost;
import io.redoubt.raft.log.Disk;
import io.redoubt.raft.log.LogStore;
import io.redoubt.raft.transport.EventLoops;
import io.redoubt.raft.transport.PeerNetwork;
import io.redoubt.server.channel.Message;
import io.redoubt.server.cluster.v1.Charter;
import io.redoubt.server.cluster.v1.ClusterState;
import io.redoubt.server.cluster.v1.IntroduceResponse;
import io.redoubt.server.cluster.v1.Profile;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.metrics.Activity;
import io.redoubt.server.shard.BackupViews;
import io.redoubt.server.shard.Line;
import io.redoubt.server.shard.Router;
import io.redoubt.server.shard.Shard;
import io.redoubt.server.shard.Store;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A node as a member of its cluster: its replicas, its copy of the map, and its way to the rest.
 */
public final class Member implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Member.class);

  private final MemberOptions options;
  private final PeerNetwork network;
  private final Closer closer = Closer.create();
  private final EventLoops forwarding = new EventLoops("forward", EventLoops.defaultThreads());
  private final Map<String, ManagedChannel> channels = new ConcurrentHashMap<>();
  private final SortedMap<Integer, Shard> shards = new TreeMap<>();
  private final String clusterId;
  private final RaftHost host;
  private final MapCache cache;
  private final MetaClient metaClient;
  private final Router router;
  private final Admin admin;

  /**
   * Founds or rejoins the cluster, and starts this node's replicas.
   *
   * @param originThreads gives the threads on which commands are batched and their replies arrive
   * @param onFault hears that a replica has stopped for good
   */
  public Member(
      MemberOptions options,
      DataDirectory directory,
      PeerNetwork network,
      Supplier<ScheduledExecutorService> originThreads,
      BiConsumer<String, Throwable> onFault)
      throws IOException, InterruptedException {
    this.options = options;
    this.network = network;
    closer.register(forwarding::close);
    Disk.loadRocksDb(directory.nativeLibraries());
    Charter charter = charter(directory);
    clusterId = Charters.clusterId(charter);
    ClusterState first = Charters.firstState(charter);
    cache = new MapCache(first);

    LogStore logs = directory.openLog();
    closer.register(logs::close);
    Activity activity = new Activity();
    logs.onSynced(nanos -> activity.syncs().add(nanos, 1));
    cache.onChange(() -> Settings.configure(activity.slowLog(), cache.view().state()));
    Settings.configure(activity.slowLog(), first);
    List<String> members = Charters.founderIds(charter);
    List<String> peers = members.stream().filter(id -> !id.equals(options.id())).toList();
    // What a group holds for its next snapshot, or while it catches up, grows with its log.
    long affordableLogBytes =
        options.profile().getHeapBytes() / 8 / Math.max(1, hostedGroups(first.getMap()).size());
    long snapshotLogBytes = Math.min(options.snapshotLogBytes(), affordableLogBytes);
    HostOptions hostOptions =
        new HostOptions(directory.snapshots(), snapshotLogBytes, options.leaseReads(), onFault);
    host = new RaftHost(hostOptions, logs, network, clusterId, peers, this::addressOf);
    MetaGroup meta = new MetaGroup(host, members, first, cache::offer);
    for (int group : hostedGroups(first.getMap())) {
      Shard shard =
          new Shard(
              host,
              group,
              first.getMap().getGroups(group).getReplicasList(),
              directory.workingDatabase(Shard.nameOf(group)),
              Charters.keyHasher(charter),
              () -> cache.view().groups().get(group));
      closer.register(shard::close);
      cache.onChange(shard::configChanged);
      shards.put(group, shard);
    }
    closer.register(host::close);
    router =
        new Router(
            options.id(),
            first.getMap(),
            shards,
            this::channelTo,
            originThreads,
            options.requestTimeout());
    closer.register(router::close);
    metaClient = new MetaClient(options.id(), meta, cache, this::channelTo);
    admin =
        new NodeAdmin(
            options.id(),
            cache,
            meta,
            metaClient,
            shards,
            router,
            activity,
            options.requestTimeout());
    host.start();
    network.serve(clusterId, meta.bindService());
    Threads.named("register").newThread(this::register).start();
  }

  private Charter charter(DataDirectory directory) throws IOException, InterruptedException {
    List<String> ids = options.peers().keySet().stream().sorted().toList();
    Founding founding =
        new Founding(
            IntroduceResponse.Proposal.newBuilder()
                .setSelf(
                    Charter.Founder.newBuilder()
                        .setProfile(options.profile())
                        .setIncarnation(directory.incarnation()))
                .addAllFounderIds(ids)
                .setGroups(options.groups() == 0 ? ids.size() : options.groups())
                .setReplicas(Math.min(options.replicas(), ids.size()))
                .build());
    Charter charter = directory.charter();
    if (charter != null) {
      // Before anyone can ask: a member must never look like a node that is yet to join.
      founding.joined(charter);
    }
    network.serve(PeerNetwork.NO_CLUSTER, founding.bindService());
    if (charter == null) {
      charter =
          founding.awaitCharter(
              id ->
                  network.dial(
                      PeerNetwork.NO_CLUSTER,
                      id,
                      requireNonNull(options.peers().get(id)),
                      forwarding));
      Stream<String> groups =
          hostedGroups(Charters.firstState(charter).getMap()).stream().map(Shard::nameOf);
      directory.join(charter, Stream.concat(groups, Stream.of(MetaGroup.NAME)).toList());
      founding.joined(charter);
    }
    if (options.peersGiven() && !ids.equals(Charters.founderIds(charter))) {
      throw directory.refusal(
          "belongs to a cluster of " + Charters.founderIds(charter) + ", but --peers names " + ids);
    }
    if (options.groups() != 0 && options.groups() != charter.getGroups()) {
      throw directory.refusal(
          "belongs to a cluster of "
              + charter.getGroups()
              + " groups, but --groups is "
              + options.groups());
    }
    return charter;
  }

  private List<Integer> hostedGroups(ClusterMap map) {
    return IntStream.range(0, map.getGroupsCount())
        .filter(group -> map.getGroups(group).getReplicasList().contains(options.id()))
        .boxed()
        .toList();
  }

  /**
   * Tells the cluster of any change to this node's addresses, heap or options since it last ran.
   */
  private void register() {
    try {
      metaClient.update(state -> putProfile(options.profile(), state), Duration.ofDays(365));
    } catch (InterruptedException | CommandException e) {
      LOG.warn("The cluster map may not have this node's addresses", e);
    }
  }

  private static void putProfile(Profile profile, ClusterState.Builder state) {
    String id = profile.getMember().getId();
    Map<String, String> before = state.getProfilesOrThrow(id).getSettingsMap();
    // An option that has not changed must not undo a later CONFIG SET.
    profile
        .getSettingsMap()
        .forEach(
            (name, value) -> {
              if (!value.equals(before.get(name))) {
                state.putSettings(name, value);
              }
            });
    state.putProfiles(id, profile);
    state.getMapBuilder().getMembersBuilderList().stream()
        .filter(member -> member.getId().equals(id))
        .forEach(member -> member.clear().mergeFrom(profile.getMember()));
  }

  /** The operator's word comes first, as the map cannot change while no peers are connected. */
  private HostAndPort addressOf(String peer) {
    HostAndPort given = options.peers().get(peer);
    return given != null
        ? given
        : HostAndPort.fromString(cache.view().state().getProfilesOrThrow(peer).getPeerAddress());
  }

  /** The channel on which this node forwards to another member. */
  public ManagedChannel channelTo(String peer) {
    return channels.computeIfAbsent(
        peer, id -> network.dial(clusterId, id, addressOf(id), forwarding));
  }

  public Store store() {
    return router;
  }

  /** Starts to keep track of every group's leader. */
  public Topology watchTopology() {
    Leaders leaders = new Leaders(options.id(), admin.map(), shards, router);
    closer.register(leaders::close);
    return new Topology(options.id(), admin::map, leaders::of, host::reaches);
  }

  public Admin admin() {
    return admin;
  }

  /** A line to this node's replica of a group, if it has one. */
  public @Nullable Line connectTo(int group) {
    Shard shard = shards.get(group);
    return shard == null ? null : shard.connect();
  }

  public Optional<BackupViews> backupsOf(int group) {
    return Optional.ofNullable(shards.get(group)).map(Shard::backups);
  }

  /** Gives each replica its listener; see {@link Shard#onPublished}. */
  public void onPublished(IntFunction<ObjLongConsumer<List<Message>>> listenerOfGroup) {
    shards.forEach((group, shard) -> shard.onPublished(listenerOfGroup.apply(group)));
  }

  public void serveToPeers(ServerServiceDefinition service) {
    network.serve(clusterId, service);
  }

  /** Waits until a leader of every data group has answered. */
  public void awaitLeaders() throws InterruptedException {
    while (true) {
      try {
        router.reports(options.requestTimeout()).get();
        return;
      } catch (ExecutionException e) {
        LOG.info("Waiting for every group to have a leader");
      }
    }
  }

  /** Hands over the groups that this node leads. It goes on serving, by forwarding. */
  public void resign() {
    host.resign();
  }

  @Override
  public void close() throws IOException {
    closer.close();
  }
}
