package io.redoubt.server.resp;

import io.netty.channel.Channel;
import io.redoubt.server.admin.ClientStatistics;
import io.redoubt.server.pubsub.Kind;
import io.redoubt.server.pubsub.Subscriber;
import io.redoubt.server.pubsub.Subscriptions;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** The open connections, and totals over all that there have been. Any thread may call it. */
final class Clients {
  final LongAdder commands = new LongAdder();
  final LongAdder bytesRead = new LongAdder();
  final LongAdder bytesWritten = new LongAdder();
  final LongAdder evictions = new LongAdder();
  final Subscriptions subscriptions;

  private final RespOptions options;
  private final Map<Long, Session> sessions = new ConcurrentSkipListMap<>();
  private long admitted;
  private long rejected;

  Clients(RespOptions options) {
    this.options = options;
    subscriptions = new Subscriptions(options.bufferBudgetBytes() / 2);
  }

  /** Null if there are too many clients. */
  synchronized @Nullable Session admit(Channel channel) {
    if (sessions.size() >= options.maxClients()) {
      rejected++;
      return null;
    }
    Session session =
        new Session(++admitted, channel, options.password() == null, new Subscriber(subscriptions));
    sessions.put(session.id, session);
    return session;
  }

  void remove(Session session) {
    sessions.remove(session.id);
  }

  @Nullable Session find(long id) {
    return sessions.get(id);
  }

  /** A live view, oldest first. */
  Collection<Session> sessions() {
    return sessions.values();
  }

  synchronized ClientStatistics statistics(long bufferBytes) {
    return new ClientStatistics(
        sessions.size(),
        (int) sessions().stream().filter(Session::isBlocked).count(),
        bufferBytes,
        admitted,
        rejected,
        evictions.sum(),
        commands.sum(),
        bytesRead.sum(),
        bytesWritten.sum(),
        new ClientStatistics.Subscribed(
            subscriptions.names(Kind.CHANNEL).size(),
            subscriptions.names(Kind.PATTERN).size(),
            subscriptions.names(Kind.SHARD_CHANNEL).size(),
            subscriptions.cutOffs()));
  }
}
