package io.redoubt.server.machine;

import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.GroupState;
import io.redoubt.server.keyspace.Keyspace;
import io.redoubt.server.value.Value;
import io.redoubt.server.value.list.ListValue;
import io.redoubt.server.value.zset.SortedSetValue;
import io.redoubt.server.wait.Presence;
import io.redoubt.server.wait.Topic;
import io.redoubt.server.wait.Waiter;
import io.redoubt.server.wait.Waiters;
import org.jspecify.annotations.Nullable;

/** Ends the waits of parked commands, each with a letter to its session. */
final class Wakeups {
  private final Waiters waiters;
  private final Keyspace keyspace;
  private final Sessions sessions;
  private final Rerun runAgain;

  /** Runs a parked command again. */
  interface Rerun {
    /** Null if it did nothing, and has to be tried in a later entry. */
    @Nullable Reply run(Waiter waiter, Topic cause);
  }

  Wakeups(GroupState state, Sessions sessions, Rerun runAgain) {
    this.waiters = state.waiters();
    this.keyspace = state.keyspace();
    this.sessions = sessions;
    this.runAgain = runAgain;
  }

  /** Call it after each command, so that no later one takes what a waiter should have had. */
  void serve() {
    for (Waiter gone = waiters.takeDismissed(); gone != null; gone = waiters.takeDismissed()) {
      cancel(gone.session(), gone.ticket());
    }
    for (Topic topic = waiters.takeChanged(); topic != null; topic = waiters.takeChanged()) {
      serve(topic);
    }
  }

  private void serve(Topic topic) {

    for (Waiter waiter = waiters.next(topic, 0);
        waiter != null;
        waiter = waiters.next(topic, waiter.ticket())) {
      if (!tryToServe(waiter, topic) && topic.kind().isInTurn()) {
        return;
      }
    }
  }

  private boolean tryToServe(Waiter waiter, Topic topic) {
    if (waiters.presenceOf(waiter.session()) != Presence.PRESENT || !mayBeReady(topic)) {
      return false;
    }
    Reply reply = runAgain.run(waiter, topic);
    if (reply == null) {
      waiters.postpone(topic);
      return false;
    }
    if (reply instanceof Reply.Parked) {
      return false;
    }
    end(waiter, reply);
    return true;
  }

  private boolean mayBeReady(Topic topic) {
    if (!topic.kind().isOfKey()) {
      return true;
    }
    Value value = keyspace.database(topic.database()).find(topic.name());
    return topic.kind() == Topic.Kind.LIST
        ? value instanceof ListValue
        : value instanceof SortedSetValue;
  }

  /** Does nothing if the command has had its reply. */
  void cancel(long session, long ticket) {
    Waiter waiter = waiters.find(session, ticket);
    if (waiter != null) {
      end(waiter, waiter.onTimeout());
    }
  }

  private void end(Waiter waiter, Reply reply) {
    waiters.remove(waiter);
    sessions.post(waiter.session(), waiter.ticket(), reply, keyspace.now());
  }
}
