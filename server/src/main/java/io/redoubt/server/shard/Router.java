package io.redoubt.server.shard;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.grpc.ManagedChannel;
import io.redoubt.proto.origin.Call;
import io.redoubt.proto.origin.Lane;
import io.redoubt.proto.origin.Link;
import io.redoubt.proto.origin.Origin;
import io.redoubt.proto.origin.StreamLink;
import io.redoubt.proto.slot.SlotMap;
import io.redoubt.proto.slot.Slots;
import io.redoubt.proto.v1.ClusterMap;
import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.Command;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.DataCommands;
import io.redoubt.server.command.Flag;
import io.redoubt.server.command.Gather;
import io.redoubt.server.machine.GroupReport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Sends each command to the leader of its group. The node is an origin of every group, those it
 * leads included, so that a command takes the same exactly-once path wherever the leader is.
 */
public final class Router implements Store {
  private final SlotMap slots;
  private final Origin[] origins;
  private final @Nullable Shard[] localShards;
  private final long timeoutNanos;
  private final AtomicLong lastLane = new AtomicLong();

  /**
   * Creates the origins.
   *
   * @param shards this node's, by group
   * @param peers gives the channel to another member
   * @param threads gives a thread for each origin
   */
  public Router(
      String self,
      ClusterMap map,
      Map<Integer, Shard> shards,
      Function<String, ManagedChannel> peers,
      Supplier<ScheduledExecutorService> threads,
      Duration timeout) {
    slots = new SlotMap(map);
    origins = new Origin[map.getGroupsCount()];
    localShards = new Shard[origins.length];
    timeoutNanos = timeout.toNanos();
    for (int group = 0; group < origins.length; group++) {
      Shard local = shards.get(group);
      List<Link> links = new ArrayList<>();
      for (String member : map.getGroups(group).getReplicasList()) {
        links.add(
            member.equals(self)
                ? requireNonNull(local).connect()
                : new StreamLink(() -> peers.apply(member), group));
      }
      origins[group] = new Origin(group, links, threads.get());
      localShards[group] = local;
      if (local != null) {
        local.onLeaderChange(origins[group]::searchForLeader);
      }
    }
  }

  @Override
  public Lane newLane() {
    return new Lane(lastLane.incrementAndGet());
  }

  @Override
  public @Nullable Reply tryRead(Command command, int database, Args args) {
    Shard shard = command.keys().isEmpty() ? null : localShards[groupOf(command, args)];
    return shard == null ? null : shard.tryRead(command, database, args);
  }

  @Override
  public boolean isKnownFull(Command command, Args args) {
    Shard shard = localShards[groupOf(command, args)];
    return shard != null && shard.leadsFullGroup();
  }

  @Override
  public Submitted submit(
      Lane lane, Command command, int database, Args args, Consumer<Reply> onReply) {
    Routed call =
        new Routed(
            groupOf(command, args), database, args, command.is(Flag.WRITE), timeoutNanos, onReply) {
          @Override
          protected boolean isCheap() {
            return command.is(Flag.FAST);
          }
        };
    lane.submit(call);
    return call;
  }

  @Override
  public CompletableFuture<Reply> gather(
      Command command, int database, Args args, IntPredicate covered, boolean fromReplicas) {
    Gather.Groups groups =
        new Gather.Groups() {
          @Override
          public int count() {
            return origins.length;
          }

          @Override
          public boolean covers(int group) {
            return covered.test(group);
          }

          @Override
          public CompletableFuture<Reply> run(int group, Args part) {
            return fromReplicas
                ? readIn(group, database, part)
                : runIn(group, database, part, command.is(Flag.WRITE), timeoutNanos);
          }
        };
    try {
      return requireNonNull(command.gather()).run(groups, args);
    } catch (CommandException refusal) {
      return CompletableFuture.completedFuture(refusal.reply());
    }
  }

  @Override
  public CompletableFuture<Reply> readReplica(Command command, int database, Args args) {
    return readIn(groupOf(command, args), database, args);
  }

  private CompletableFuture<Reply> readIn(int group, int database, Args args) {
    Shard shard = localShards[group];
    if (shard == null || !shard.hasSlots()) {
      return runIn(group, database, args, false, timeoutNanos);
    }
    return shard
        .readReplica(database, args)
        .thenCompose(
            reply ->
                reply instanceof Reply.Failure
                    ? runIn(group, database, args, false, timeoutNanos)
                    : CompletableFuture.completedFuture(reply));
  }

  /** This node's way to a group's leader. */
  public Origin origin(int group) {
    return origins[group];
  }

  /** Asks each group's leader for its figures. Fails with a {@link CommandException}. */
  public CompletableFuture<List<GroupReport>> reports(Duration timeout) {
    List<CompletableFuture<Reply>> replies =
        IntStream.range(0, origins.length)
            .mapToObj(group -> runIn(group, 0, GroupReport.REQUEST, false, timeout.toNanos()))
            .toList();
    return CompletableFuture.allOf(replies.toArray(CompletableFuture<?>[]::new))
        .thenApply(all -> replies.stream().map(reply -> GroupReport.from(reply.join())).toList());
  }

  /** Fails the commands that are under way, and ends this node's sessions if that is quick. */
  public void close() {
    CompletableFuture.allOf(
            Arrays.stream(origins).map(Origin::close).toArray(CompletableFuture<?>[]::new))
        .completeOnTimeout(null, 300, MILLISECONDS)
        .join();
  }

  private CompletableFuture<Reply> runIn(
      int group, int database, Args args, boolean writes, long timeout) {
    CompletableFuture<Reply> reply = new CompletableFuture<>();
    newLane().submit(new Routed(group, database, args, writes, timeout, reply::complete));
    return reply;
  }

  /** By the first key. The group refuses the command if it does not own the others too. */
  private int groupOf(Command command, Args args) {
    int first = origins.length == 1 ? 0 : command.keys().firstIn(args);
    return first == 0 ? 0 : slots.groupOf(Slots.of(args.get(first)));
  }

  private class Routed extends Call implements Submitted {
    private final int group;
    private final Consumer<Reply> onReply;
    private volatile boolean parked;

    Routed(
        int group, int database, Args args, boolean writes, long timeout, Consumer<Reply> onReply) {
      super(database, args, writes, timeout);
      this.group = group;
      this.onReply = onReply;
    }

    @Override
    protected Origin route() {
      return origins[group];
    }

    @Override
    protected CompletableFuture<Reply> findScript(Args request) {
      return gather(DataCommands.TABLE.lookup(request), 0, request);
    }

    @Override
    protected void parked() {
      parked = true;
    }

    @Override
    public boolean isParked() {
      return parked;
    }

    @Override
    protected void complete(Reply reply) {
      onReply.accept(reply);
    }
  }
}
