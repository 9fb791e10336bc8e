package io.redoubt.server.machine;

import static java.util.Objects.requireNonNull;

import io.redoubt.proto.origin.Answer;
import io.redoubt.proto.origin.Request;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Invocation;
import io.redoubt.proto.wire.MalformedException;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.wait.Presence;
import io.redoubt.server.wait.Waiters;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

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
  private final Waiters waiters;
  private Set<Long> posted = new HashSet<>();
  private long weight;

  /** Runs a batch's commands. */
  interface BatchRunner {
    Reply run(List<Invocation> batch, int index);
  }

  Sessions(Waiters waiters) {
    this.waiters = waiters;
  }

  /** The bytes of kept replies, letters and staged commands. */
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
    recharge(session);
  }

  private void recharge(Session session) {
    weight += session.weight() - session.charged;
    session.charged = session.weight();
  }

  void close(long id) {
    Session closed = open.remove(id);
    weight -= closed == null ? 0 : closed.charged;
    waiters.removeAllOf(id);
  }

  /** Gives a parked command its reply. */
  void post(long id, long ticket, Reply reply, long now) {
    Session session = requireNonNull(open.get(id));
    session.mailbox.post(ticket, reply);
    session.lastUsed = now;
    recharge(session);
    posted.add(id);
  }

  /** The sessions that got letters since the last call. */
  Set<Long> takePosted() {
    if (posted.isEmpty()) {
      return Set.of();
    }
    Set<Long> taken = posted;
    posted = new HashSet<>();
    return taken;
  }

  /** Null if the session has ended. */
  @Nullable List<Reply> lettersTo(long id, long heard) {
    Session session = open.get(id);
    return session == null ? null : session.mailbox.after(heard);
  }

  void attend(long id, boolean present, long now) {
    Session session = open.get(id);
    if (session != null) {
      session.lastUsed = now;
      waiters.setPresence(id, present ? Presence.PRESENT : Presence.AWAY);
    }
  }

  /** A session is in use for as long as its origin is there to wait. */
  List<Long> usedBefore(long time) {
    return open.values().stream()
        .filter(session -> session.lastUsed < time)
        .map(session -> session.id)
        .filter(id -> waiters.presenceOf(id) == null || waiters.presenceOf(id) == Presence.AWAY)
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
   *
   * @return whether the batch is its session's next
   */
  boolean confirm(Request.Write batch) {
    Session session = open.get(batch.session());
    if (session == null || batch.number() != session.lastNumber + 1) {
      return false;
    }
    session.confirm(batch.confirmed());
    session.mailbox.forgetUpTo(batch.news().heard());
    recharge(session);
    return true;
  }

  /** {@code roomBytes} is what may still be staged. */
  Answer write(Request.Write batch, long now, long roomBytes, BatchRunner runner) {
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
    try {
      Answer answer = applyNext(session, batch, roomBytes, runner);
      recharge(session);
      return answer;
    } catch (MalformedException e) {
      close(session.id);
      return new Answer.Malformed(requireNonNull(e.getMessage()));
    }
  }

  private static Answer applyNext(
      Session session, Request.Write batch, long roomBytes, BatchRunner runner) {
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
