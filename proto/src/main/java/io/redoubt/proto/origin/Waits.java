package io.redoubt.proto.origin;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.redoubt.proto.wire.Invocation;
import io.redoubt.proto.wire.Reply;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;

/**
 * The calls of one session that its group has parked. Each parked command ends with exactly one
 * letter, which holds its reply. The origin listens for letters while any call is parked, and tells
 * the group in its next batch which it has heard.
 *
 * <p>The origin times each wait. When it is over, the origin cancels the command and goes on
 * listening: only the log can say whether the cancel or a real reply came first.
 *
 * <p>Origin thread only.
 */
final class Waits {
  private final ScheduledExecutorService thread;
  private final Runnable onCancel;
  private final Reply uncertain;
  private final Map<Long, Wait> parked = new LinkedHashMap<>();

  /** Letters that overtook the reply that names their ticket. */
  private final Map<Long, Reply> early = new HashMap<>();

  private final Deque<Long> unsentCancels = new ArrayDeque<>();
  private long heard;

  private static final class Wait {
    /** Null once the call has ended as unknown. */
    @Nullable Call call;

    @Nullable Future<?> timer;
    boolean cancelled;
  }

  /** {@code onCancel} should lead to a batch, which {@link #takeNews} fills. */
  Waits(ScheduledExecutorService thread, Runnable onCancel, Reply uncertain) {
    this.thread = thread;
    this.onCancel = onCancel;
    this.uncertain = uncertain;
  }

  boolean isEmpty() {
    return parked.isEmpty();
  }

  boolean hasCalls() {
    return parked.values().stream().anyMatch(wait -> wait.call != null);
  }

  boolean hasUnsentCancels() {
    return !unsentCancels.isEmpty();
  }

  long heard() {
    return heard;
  }

  /** {@code call} is null if it has already ended, and then nobody wants the wait. */
  void park(@Nullable Call call, Reply.Parked reply) {
    long ticket = reply.ticket();
    Wait wait = new Wait();
    wait.call = call;
    Reply letter = early.remove(ticket);
    if (letter != null) {
      end(wait, letter);
      return;
    }
    parked.put(ticket, wait);
    Runnable giveUp =
        () -> {
          cancel(ticket, wait);
          onCancel.run();
        };
    if (call == null || !call.startWaiting(() -> thread.execute(giveUp))) {
      cancel(ticket, wait);
    } else if (reply.millis() != Reply.Parked.FOR_EVER) {
      long left = MILLISECONDS.toNanos(reply.millis()) - call.elapsedNanos();
      wait.timer = thread.schedule(giveUp, left, NANOSECONDS);
    }
  }

  private void cancel(long ticket, Wait wait) {
    if (!wait.cancelled && wait.equals(parked.get(ticket))) {
      wait.cancelled = true;
      unsentCancels.add(ticket);
      if (wait.call != null) {
        wait.call.restartClock();
      }
    }
  }

  /** Takes the next letters, whose tickets and replies alternate. */
  void received(List<Reply> letters) {
    for (int i = 0; i < letters.size(); i += 2) {
      heard++;
      long ticket = ((Reply.Int) letters.get(i)).value();
      Wait wait = parked.remove(ticket);
      if (wait == null) {
        early.put(ticket, letters.get(i + 1));
      } else {
        end(wait, letters.get(i + 1));
      }
    }
  }

  Request.News takeNews() {
    List<Long> cancels = new ArrayList<>(0);
    while (!unsentCancels.isEmpty() && cancels.size() < Invocation.MAX_BATCH_COMMANDS) {
      cancels.add(unsentCancels.removeFirst());
    }
    return new Request.News(heard, cancels);
  }

  /** Takes back the news of a batch that will not be sent. */
  void putBack(Request.News news) {
    unsentCancels.addAll(news.cancels());
  }

  /** Ends the calls whose cancel the group did not answer in time, and tells if there were any. */
  boolean expire(long nowNanos) {
    List<Wait> overdue =
        parked.values().stream()
            .filter(wait -> wait.cancelled && wait.call != null && wait.call.isExpired(nowNanos))
            .toList();
    overdue.forEach(wait -> end(wait, uncertain));
    return !overdue.isEmpty();
  }

  /** The session is given up, and with it any letter that is still on its way. */
  void abandon() {
    List<Wait> all = List.copyOf(parked.values());
    parked.clear();
    early.clear();
    unsentCancels.clear();
    heard = 0;
    all.forEach(wait -> end(wait, uncertain));
  }

  private static void end(Wait wait, Reply reply) {
    if (wait.timer != null) {
      wait.timer.cancel(false);
    }
    Call call = wait.call;
    if (call != null) {
      wait.call = null;
      // If the group hands the call back, the time that it was parked must not count against it.
      call.restartClock();
      call.finish(reply);
    }
  }
}
