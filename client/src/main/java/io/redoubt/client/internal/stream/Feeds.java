package io.redoubt.client.internal.stream;

import io.redoubt.client.error.NotAppliedException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A client's open feeds. Any thread may call it. */
final class Feeds {
  /** Half of the calls that a node takes on one connection, so that commands still get through. */
  private static final int MAX_OPEN = 128;

  private final Set<Feed> open = ConcurrentHashMap.newKeySet();
  private boolean closed;

  synchronized void add(Feed feed) {
    if (closed || open.size() >= MAX_OPEN) {
      throw new NotAppliedException(
          "SUBSCRIBE",
          closed
              ? Dispatcher.CLOSED
              : "The client has " + MAX_OPEN + " subscriptions open already");
    }
    open.add(feed);
    var unused = feed.closed.thenRun(() -> open.remove(feed));
  }

  synchronized void close() {
    closed = true;
    open.forEach(Feed::close);
  }
}
