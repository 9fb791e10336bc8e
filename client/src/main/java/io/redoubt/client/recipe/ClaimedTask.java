package io.redoubt.client.recipe;

import java.time.Duration;

/**
 * One worker's claim on a task of a {@link DelayedQueue}. Each method that changes it returns
 * false, and does nothing, once the task has been claimed by another, scheduled anew or removed.
 */
public final class ClaimedTask {
  private final Timers timers;
  private final String receipt;
  private final String id;
  private final String payload;
  private final long attempt;

  ClaimedTask(Timers timers, String receipt, String id, String payload, long attempt) {
    this.timers = timers;
    this.receipt = receipt;
    this.id = id;
    this.payload = payload;
    this.attempt = attempt;
  }

  public String id() {
    return id;
  }

  public String payload() {
    return payload;
  }

  /** 1 for the task's first claim. Use it to give up on a task that always fails. */
  public long attempt() {
    return attempt;
  }

  /** Removes the task, as done. */
  public boolean confirm() {
    return timers.confirm(id, receipt);
  }

  /** Keeps other workers away for this long from now. */
  public boolean extend(Duration lease) {
    return timers.postpone(id, receipt, Spans.millis("lease", lease, 1), false);
  }

  /** Ends the claim. The task is due again after the delay. */
  public boolean retryAfter(Duration delay) {
    return timers.postpone(id, receipt, Spans.millis("delay", delay, 0), true);
  }
}
