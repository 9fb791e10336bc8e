package io.redoubt.client.internal.stream;

import static java.util.Objects.requireNonNull;

import io.redoubt.client.internal.routing.Members;
import io.redoubt.proto.origin.Answer;
import io.redoubt.proto.origin.Lane;
import io.redoubt.proto.origin.Link;
import io.redoubt.proto.origin.Origin;
import io.redoubt.proto.origin.Request;
import io.redoubt.proto.origin.StreamLink;
import io.redoubt.proto.slot.SlotMap;
import io.redoubt.proto.slot.Slots;
import io.redoubt.proto.v1.ClusterMap;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An origin for each group and a lane for each slot. Any thread may call this class. */
final class Groups {
  private final SlotMap slots;
  private final List<Origin> origins = new ArrayList<>();
  private final List<ReplicaReads> replicaReads = new ArrayList<>();
  private final AtomicReferenceArray<@Nullable Lane> lanes =
      new AtomicReferenceArray<>(Slots.COUNT);

  private final AtomicLong nextLaneId = new AtomicLong(Slots.COUNT);

  Groups(ClusterMap map, Members members, ScheduledExecutorService io) {
    slots = new SlotMap(map);
    for (ClusterMap.Group group : map.getGroupsList()) {
      int number = origins.size();
      Supplier<List<Link>> links =
          () ->
              group.getReplicasList().stream()
                  .map(member -> link(members, member, number))
                  .toList();
      origins.add(new Origin(number, links.get(), io));
      // Streams of their own, so that slow reads hold up no write.
      replicaReads.add(new ReplicaReads(links.get(), io));
    }
  }

  Origin originOf(int slot) {
    return origins.get(slots.groupOf(slot));
  }

  ReplicaReads replicasOf(int slot) {
    return replicaReads.get(slots.groupOf(slot));
  }

  /** I/O thread only. */
  void closeReplicaReads() {
    replicaReads.forEach(ReplicaReads::close);
  }

  Lane laneOf(int slot) {
    Lane lane = lanes.get(slot);
    if (lane != null) {
      return lane;
    }
    lanes.compareAndSet(slot, null, new Lane(slot));
    return requireNonNull(lanes.get(slot));
  }

  /** A lane that belongs to no slot. */
  Lane newLane() {
    return new Lane(nextLaneId.getAndIncrement());
  }

  /** Fails all calls, later ones too. The future completes if every group confirms the end. */
  CompletableFuture<?> close() {
    return CompletableFuture.allOf(
        origins.stream().map(Origin::close).toArray(CompletableFuture<?>[]::new));
  }

  private static Link link(Members members, String member, int group) {
    Link stream = new StreamLink(() -> requireNonNull(members.channelTo(member)), group);
    return (request, onAnswer) -> {
      if (request instanceof Request.Locate) {
        // An origin searches when its calls fail or stall, perhaps because a node has moved.
        var unused = members.liveNode();
        if (members.channelTo(member) == null) {
          onAnswer.accept(Answer.Problem.REFUSED);
          return;
        }
      }
      stream.send(request, onAnswer);
    };
  }
}
