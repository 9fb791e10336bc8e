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
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a group remembers of one origin, so that each of its batches takes effect once. */
final class Session {
  final long id;
  final Mailbox mailbox = new Mailbox();
  long lastNumber;
  long lastUsed;

  /** Its {@link #weight} as last added to that of all sessions. */
  long charged;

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
    return keptWeight + stagedBytes + mailbox.weight();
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
    copy.mailbox.copyFrom(mailbox);
    return copy;
  }

  /** Pieces and replies can be large, so each is a part of its own, after one that lists them. */
  void save(Consumer<Bytes> parts) {
    Packer head =
        new Packer(64)
            .fixed64(id)
            .varint(lastUsed)
            .varint(lastNumber)
            .octet(stagingRefused ? 1 : 0);
    head.varint(heldLanes.size());
    heldLanes.forEach((lane, number) -> head.varint(lane).varint(number));
    head.varint(staged.size());
    kept.forEach(batch -> head.varint(batch.number()).varint(batch.weight()));
    parts.accept(head.toBytes());
    staged.forEach(parts);
    kept.forEach(batch -> parts.accept(ReplyCodec.packAll(batch.replies())));
    mailbox.save(parts);
  }

  static Session restore(Iterator<Bytes> parts) {
    Unpacker head = new Unpacker(parts.next());
    Session session = new Session(head.fixed64(), head.varint());
    session.lastNumber = head.varint();
    session.stagingRefused = head.octet() == 1;
    for (int left = head.count(); left > 0; left--) {
      session.heldLanes.put(head.varint(), head.varint());
    }
    for (long left = head.varint(); left > 0; left--) {
      session.stage(parts.next(), Long.MAX_VALUE);
    }
    while (head.hasMore()) {
      session.keep(head.varint(), ReplyCodec.unpackAll(parts.next()), head.varint());
    }
    session.mailbox.restore(parts);
    return session;
  }
}
