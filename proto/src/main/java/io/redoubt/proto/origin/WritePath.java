package io.redoubt.proto.origin;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Invocation;
import io.redoubt.proto.wire.Reply;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;

/**
 * An origin's session with one group, which makes each write take effect exactly once.
 *
 * <p>Batches are numbered, and sent again unchanged until their replies arrive. The group applies
 * only the next number, and answers a repeat from the replies it kept. When a deadline passes or
 * the session ends, a batch is "not applied" only if every sending of it was refused.
 *
 * <p>Origin thread only.
 */
final class WritePath {
  /**
   * An entry costs as much as a hundred commands, so a second batch goes out early only if it is
   * full. Batches then grow with load, and no timer has to fill them.
   */
  private static final int WINDOW = 2;

  /** Replies above this weight are confirmed even if no other batch follows. */
  private static final long WORTH_CONFIRMING = 64 << 10;

  /**
   * Groups end sessions that are idle for twice this. Writing to one that may have ended would turn
   * a mere failover into an unknown outcome.
   */
  private static final long TRUSTED_IDLE_NANOS = SECONDS.toNanos(30);

  private static final int GATHERING_TURNS = 32;

  private static final long NO_SESSION = 0;

  private final LeaderLink leader;
  private final Executor nextTurn;
  private final Backlog backlog;
  private final Reply timedOut;
  private final Reply uncertain;
  private final Waits waits;
  private final Deque<Batch> unanswered = new ArrayDeque<>();
  private long session = NO_SESSION;
  private long abandonedSession = NO_SESSION;
  private boolean opening;
  private boolean gathering;
  private boolean listening;
  private long lastUsedNanos;
  private long lastNumber;
  private long confirmed;
  private long unconfirmedWeight;

  /** Rises when the requests in flight are given up, so that their answers are ignored. */
  private int generation;

  /** {@code wake} makes the origin send, and keep time for what it sent. */
  WritePath(
      LeaderLink leader,
      ScheduledExecutorService thread,
      Executor nextTurn,
      Runnable wake,
      Reply timedOut,
      Reply uncertain) {
    this.waits = new Waits(thread, wake, uncertain);
    this.nextTurn = nextTurn;
    this.leader = leader;
    this.backlog = new Backlog(timedOut);
    this.timedOut = timedOut;
    this.uncertain = uncertain;
  }

  void add(Call call) {
    backlog.add(call);
  }

  boolean isIdle() {
    return !isSending() && waits.isEmpty();
  }

  /** Whether it has more to do than to listen. */
  boolean isSending() {
    return !unanswered.isEmpty() || !backlog.isEmpty() || hasNews();
  }

  private boolean hasNews() {
    return unconfirmedWeight >= WORTH_CONFIRMING || waits.hasUnsentCancels();
  }

  void send() {
    if (!leader.isKnown() || isIdle()) {
      return;
    }
    if (session != NO_SESSION
        && unanswered.isEmpty()
        && waits.isEmpty()
        && System.nanoTime() - lastUsedNanos > TRUSTED_IDLE_NANOS) {
      abandonSession();
    }
    if (session == NO_SESSION) {
      open();
      return;
    }
    while (mayStartBatch()) {
      number(backlog.takeBatch());
    }
    if (unanswered.isEmpty() && hasNews()) {
      addBatch(Bytes.EMPTY, false, List.of());
    }
    int place = 0;
    for (Batch batch : unanswered) {
      if (place++ == WINDOW) {
        break;
      }
      if (!batch.inFlight) {
        transmit(batch);
      }
    }
    if (!listening && !waits.isEmpty()) {
      listening = true;
      ask(new Request.Listen(session, waits.heard()), this::heard);
    }
  }

  private void heard(Answer answer) {
    listening = false;
    if (answer instanceof Answer.Replies letters) {
      lastUsedNanos = System.nanoTime();
      letters.replies().forEach(reply -> unconfirmedWeight += Reply.weigh(reply));
      waits.received(letters.replies());
      send();
    } else if (answer == Answer.Problem.NO_SESSION) {
      abandonSession();
      send();
    } else {
      leader.forget();
    }
  }

  private boolean mayStartBatch() {
    if (unanswered.isEmpty() && !gathering) {
      return !backlog.isEmpty();
    }
    return unanswered.size() < WINDOW && backlog.fillsBatch();
  }

  private void open() {
    if (opening) {
      return;
    }
    opening = true;
    ask(
        new Request.Open(abandonedSession),
        answer -> {
          opening = false;
          if (answer instanceof Answer.Opened opened) {
            session = opened.session();
            lastUsedNanos = System.nanoTime();
            abandonedSession = NO_SESSION;
            send();
          } else {
            leader.forget();
          }
        });
  }

  /** Numbers the calls as one batch, or one large call as several. */
  private void number(List<Call> calls) {
    if (calls.isEmpty()) {
      return;
    }
    Bytes rest = Backlog.pack(calls);
    while (rest.length() > Invocation.MAX_BATCH_BYTES) {
      Bytes piece = rest.slice(0, Invocation.MAX_BATCH_BYTES);
      addBatch(piece, true, List.of());
      rest = rest.slice(piece.length(), rest.length());
    }
    addBatch(rest, false, calls);
  }

  private void addBatch(Bytes commands, boolean more, List<Call> calls) {
    unanswered.add(
        new Batch(
            new Request.Write(session, ++lastNumber, confirmed, commands, more, waits.takeNews()),
            calls));
    unconfirmedWeight = 0;
  }

  private void transmit(Batch batch) {
    batch.inFlight = true;
    ask(batch.request, answer -> answered(batch, answer));
  }

  private void ask(Request request, Consumer<Answer> onAnswer) {
    int sentIn = generation;
    leader.send(
        request,
        answer -> {
          if (sentIn == generation) {
            onAnswer.accept(answer);
          }
        });
  }

  private void answered(Batch batch, Answer answer) {
    batch.inFlight = false;
    if (answer instanceof Answer.Replies replies && batch.equals(unanswered.peekFirst())) {
      unanswered.removeFirst();
      confirmed = batch.request.number();
      lastUsedNanos = System.nanoTime();
      for (int i = 0; i < batch.size(); i++) {
        Reply reply = replies.replies().get(i);
        unconfirmedWeight += Reply.weigh(reply);
        if (reply instanceof Reply.Parked parked) {
          waits.park(batch.take(i), parked);
        } else {
          batch.finish(i, reply);
        }
      }
      if (!gathering && (batch.size() > 1 || !backlog.isEmpty())) {
        gather(backlog.size() + batch.size(), GATHERING_TURNS);
      }
      send();
    } else if (answer == Answer.Problem.NO_SESSION) {
      // Batches apply in order, so if this one never was, neither were those behind it.
      if (!batch.maybeApplied) {
        unanswered.stream()
            .dropWhile(earlier -> !earlier.equals(batch))
            .forEach(b -> b.inFlight = false);
      }
      abandonSession();
      send();
    } else {
      batch.maybeApplied |= answer != Answer.Problem.REFUSED;
      leader.forget();
    }
  }

  /**
   * Holds the next batch for a few turns of the thread, so that the clients just answered can join
   * it. Otherwise they settle into two halves that take turns, at twice the entries. A turn takes
   * microseconds, and a lone client never waits.
   */
  private void gather(int expected, int turnsLeft) {
    gathering = turnsLeft > 0 && backlog.size() < expected && !backlog.fillsBatch();
    if (gathering) {
      nextTurn.execute(
          () -> {
            gather(expected, turnsLeft - 1);
            send();
          });
    }
  }

  /** Stops waiting for the requests in flight, so that {@link #send} repeats them. */
  void recall() {
    generation++;
    opening = false;
    listening = false;
    for (Batch batch : unanswered) {
      batch.maybeApplied |= batch.inFlight;
      batch.inFlight = false;
    }
  }

  /**
   * A number cannot be skipped, so a batch is sent again for as long as any call waits on it.
   * Giving it up, to report a call as not applied or because none is left, means giving up the
   * session.
   */
  void expire(long nowNanos) {
    withdrawRefused(nowNanos);
    boolean expiredSome = waits.expire(nowNanos);
    for (Batch batch : unanswered) {
      if (batch.inFlight || batch.maybeApplied) {
        expiredSome |= batch.failAsUnknown(uncertain, timedOut, call -> call.isExpired(nowNanos));
      }
    }
    List<Call> waiting = unanswered.stream().flatMap(Batch::waiting).toList();
    if ((expiredSome && waiting.isEmpty() && !waits.hasCalls())
        || waiting.stream().anyMatch(call -> call.isExpired(nowNanos))) {
      abandonSession();
      leader.forget();
    }
    backlog.expire(nowNanos);
  }

  /** A last batch that was only ever refused can give its number back, which saves the session. */
  private void withdrawRefused(long nowNanos) {
    if (unanswered.stream().flatMap(Batch::waiting).noneMatch(call -> call.isExpired(nowNanos))) {
      return;
    }
    while (!unanswered.isEmpty() && unanswered.getLast().canBeWithdrawn()) {
      Batch last = unanswered.removeLast();
      lastNumber--;
      backlog.putBack(last.waiting().toList());
      waits.putBack(last.request.news());
    }
  }

  private void abandonSession() {
    recall();
    List<Call> unapplied = new ArrayList<>();
    for (Batch batch : unanswered) {
      if (batch.maybeApplied) {
        batch.failAsUnknown(uncertain, timedOut, call -> true);
      } else {
        batch.waiting().forEach(unapplied::add);
      }
    }
    backlog.putBack(unapplied);
    unanswered.clear();
    waits.abandon();
    if (session != NO_SESSION) {
      abandonedSession = session;
    }
    session = NO_SESSION;
    lastNumber = 0;
    confirmed = 0;
    unconfirmedWeight = 0;
  }

  /** Fails every call, and asks the group to end the session rather than wait for it to idle. */
  void close(Reply notApplied, Consumer<Answer> onAnswer) {
    abandonSession();
    backlog.failAll(notApplied);
    if (abandonedSession != NO_SESSION && leader.isKnown()) {
      leader.send(new Request.Close(abandonedSession), onAnswer);
      abandonedSession = NO_SESSION;
    } else {
      onAnswer.accept(Answer.Problem.NO_SESSION);
    }
  }
}
