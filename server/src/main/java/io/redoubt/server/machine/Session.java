package io.redoubt.server.machine;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Invocation;
import io.redoubt.proto.wire.Packer;
import io.redoubt.proto.wire.Reply;
import io.redoubt.proto.wire.ReplyCodec;
import io.redoubt.proto.wire.Unpacker;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What a group remembers of one origin, so that each of its batches takes effect once. */
final class Session {
  final long id;
  long lastNumber;
  long lastUsed;

  /** The pieces so far of a command that is too large for one batch. */
  private final List<Bytes> staged = new ArrayList<>();

  private final Deque<Kept> kept = new ArrayDeque<>();

  /**
   * For each lane that had a command handed back, the last batch in which that happened. Until the
   * origin confirms that batch, it may not know, so the lane's later commands are handed back too.
   */
  private final Map<Long, Long> heldLanes = new TreeMap<>();

  private long stagedBytes;
  private boolean stagingRefused;
  private long keptWeight;

  private record Kept(long number, List<Reply> replies, long weight) {}

  Session(long id, long now) {
    this.id = id;
    this.lastUsed = now;
  }

  /** The bytes that this session holds on its origin's behalf. */
  long weight() {
    return keptWeight + stagedBytes;
  }

  long keptWeight() {
    return keptWeight;
  }

  int keptBatches() {
    return kept.size();
  }

  void confirm(long number) {
    while (!kept.isEmpty() && kept.getFirst().number() <= number) {
      keptWeight -= kept.removeFirst().weight();
    }
    if (!heldLanes.isEmpty()) {
      heldLanes.values().removeIf(heldIn -> heldIn <= number);
    }
  }

  void keep(long number, List<Reply> replies, long weight) {
    kept.add(new Kept(number, replies, weight));
    keptWeight += weight;
  }

  @Nullable List<Reply> keptReplies(long number) {
    return kept.stream()
        .filter(batch -> batch.number() == number)
        .map(Kept::replies)
        .findAny()
        .orElse(null);
  }

  boolean isHeld(long lane) {
    return !heldLanes.isEmpty() && heldLanes.containsKey(lane);
  }

  void hold(long lane) {
    heldLanes.put(lane, lastNumber);
  }

  boolean isStaging() {
    return stagingRefused || !staged.isEmpty();
  }

  /** Adds a piece. If there is no room for it, the whole command is dropped. */
  void stage(Bytes piece, long roomBytes) {
    stagingRefused |=
        piece.length() > Math.min(roomBytes, Invocation.MAX_COMMAND_BYTES - stagedBytes);
    if (stagingRefused) {
      staged.clear();
      stagedBytes = 0;
    } else {
      staged.add(piece);
      stagedBytes += piece.length();
    }
  }

  /** The staged command, or null if it was dropped. */
  @Nullable Bytes takeStaged() {
    Bytes whole = stagingRefused ? null : Bytes.join(staged);
    staged.clear();
    stagedBytes = 0;
    stagingRefused = false;
    return whole;
  }

  /** Shares replies and pieces, which never change. */
  Session copy() {
    Session copy = new Session(id, lastUsed);
    copy.lastNumber = lastNumber;
    copy.staged.addAll(staged);
    copy.stagedBytes = stagedBytes;
    copy.stagingRefused = stagingRefused;
    kept.forEach(batch -> copy.keep(batch.number(), batch.replies(), batch.weight()));
    copy.heldLanes.putAll(heldLanes);
    return copy;
  }

  void packInto(Packer out) {
    out.fixed64(id).varint(lastUsed).varint(lastNumber).octet(stagingRefused ? 1 : 0);
    out.varint(staged.size());
    staged.forEach(out::sized);
    out.varint(kept.size());
    kept.forEach(
        batch ->
            out.varint(batch.number())
                .varint(batch.weight())
                .sized(ReplyCodec.packAll(batch.replies())));
    out.varint(heldLanes.size());
    heldLanes.forEach((lane, number) -> out.varint(lane).varint(number));
  }

  static Session unpack(Unpacker in) {
    Session session = new Session(in.fixed64(), in.varint());
    session.lastNumber = in.varint();
    session.stagingRefused = in.octet() == 1;
    for (int left = in.count(); left > 0; left--) {
      session.stage(in.sized().copy(), Long.MAX_VALUE);
    }
    for (int left = in.count(); left > 0; left--) {
      long number = in.varint();
      long weight = in.varint();
      session.keep(number, ReplyCodec.unpackAll(in.sized().copy()), weight);
    }
    for (int left = in.count(); left > 0; left--) {
      session.heldLanes.put(in.varint(), in.varint());
    }
    return session;
  }
}
