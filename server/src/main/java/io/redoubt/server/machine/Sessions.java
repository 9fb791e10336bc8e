package io.redoubt.server.machine;

import static java.util.Objects.requireNonNull;

import io.redoubt.proto.origin.Answer;
import io.redoubt.proto.origin.Request;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Invocation;
import io.redoubt.proto.wire.MalformedException;
import io.redoubt.proto.wire.Reply;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.random.RandomGenerator;

/**
 * The group's side of the exactly-once protocol. A session takes only its next batch number, and
 * answers a repeat from the replies it kept. Sessions end by log entry, and never reopen.
 */
final class Sessions {
  static final int MAX_SESSIONS = 65_536;

  /** Past this weight of unconfirmed replies, a session's commands are handed back. */
  static final long MAX_KEPT_WEIGHT = 4 << 20;

  static final int MAX_KEPT_BATCHES = 16;

  private static final Reply HANDED_BACK =
      new Reply.Failure(Reply.Code.TRYAGAIN, "Earlier replies have to be confirmed first");
  private static final Reply TOO_LARGE =
      new Reply.Refusal("OOM the command is larger than the memory free for it");

  private final Map<Long, Session> open = new TreeMap<>();
  private long weight;

  /** Runs a batch's commands. */
  interface Runner {
    Reply run(List<Invocation> batch, int index);
  }

  /** The bytes of kept replies and staged commands. */
  long weight() {
    return weight;
  }

  Answer open(long now, RandomGenerator random) {
    long id = random.nextLong();
    if (open.size() >= MAX_SESSIONS || id == 0 || open.containsKey(id)) {
      return Answer.Problem.REFUSED;
    }
    add(new Session(id, now));
    return new Answer.Opened(id);
  }

  void add(Session session) {
    open.put(session.id, session);
    weight += session.weight();
  }

  void close(long id) {
    Session closed = open.remove(id);
    weight -= closed == null ? 0 : closed.weight();
  }

  List<Long> usedBefore(long time) {
    return open.values().stream()
        .filter(session -> session.lastUsed < time)
        .map(session -> session.id)
        .toList();
  }

  /** The last defence against origins that never confirm: ends those that hold the most. */
  void shedAbove(long limit) {
    while (weight > limit) {
      close(Collections.max(open.values(), Comparator.comparingLong(Session::weight)).id);
    }
  }

  List<Session> copies() {
    return open.values().stream().map(Session::copy).toList();
  }

  /**
   * Forgets the replies that the batch confirms, so that their room is free for its own. A batch
   * that comes early confirms nothing, or it would release lanes for the one it has overtaken.
   */
  void confirm(Request.Write batch) {
    Session session = open.get(batch.session());
    if (session != null && batch.number() == session.lastNumber + 1) {
      weight -= session.weight();
      session.confirm(batch.confirmed());
      weight += session.weight();
    }
  }

  /** {@code roomBytes} is what may still be staged. */
  Answer write(Request.Write batch, long now, long roomBytes, Runner runner) {
    Session session = open.get(batch.session());
    if (session == null) {
      return Answer.Problem.NO_SESSION;
    }
    session.lastUsed = now;
    if (batch.number() != session.lastNumber + 1) {
      boolean repeatedPiece = batch.more() && batch.number() <= session.lastNumber;
      List<Reply> kept = repeatedPiece ? List.of() : session.keptReplies(batch.number());
      return kept == null ? Answer.Problem.REFUSED : new Answer.Replies(kept);
    }
    weight -= session.weight();
    try {
      Answer answer = applyNext(session, batch, roomBytes, runner);
      weight += session.weight();
      return answer;
    } catch (MalformedException e) {
      open.remove(session.id);
      return new Answer.Malformed(requireNonNull(e.getMessage()));
    }
  }

  private static Answer applyNext(
      Session session, Request.Write batch, long roomBytes, Runner runner) {
    if (session.keptBatches() >= MAX_KEPT_BATCHES) {
      throw new MalformedException("more than " + MAX_KEPT_BATCHES + " batches are unconfirmed");
    }
    session.lastNumber = batch.number();
    Bytes commands = batch.commands();
    // A piece keeps its whole entry alive, so a short one would hold more than it is charged.
    if (batch.more() && commands.length() != Invocation.MAX_BATCH_BYTES) {
      throw new MalformedException("each piece but the last must fill its batch");
    }
    if (batch.more() || session.isStaging()) {
      session.stage(commands, roomBytes);
      if (batch.more()) {
        return new Answer.Replies(List.of());
      }
      commands = session.takeStaged();
    }
    if (commands == null) {
      return keep(session, List.of(TOO_LARGE), 0);
    }
    // Parsed whole first, so that a malformed batch has no effect.
    List<Invocation> invocations = Invocation.unpackAll(commands);
    List<Reply> replies = new ArrayList<>(invocations.size());
    long weight = 0;
    for (int i = 0; i < invocations.size(); i++) {
      Invocation invocation = invocations.get(i);
      boolean handBack =
          session.keptWeight() + weight > MAX_KEPT_WEIGHT || session.isHeld(invocation.lane());
      Reply reply = handBack ? HANDED_BACK : runner.run(invocations, i);
      if (reply instanceof Reply.Failure) {
        session.hold(invocation.lane());
      }
      replies.add(reply);
      weight += Reply.weigh(reply);
    }
    return keep(session, replies, weight);
  }

  private static Answer keep(Session session, List<Reply> replies, long weight) {
    session.keep(session.lastNumber, replies, weight);
    return new Answer.Replies(replies);
  }
}
