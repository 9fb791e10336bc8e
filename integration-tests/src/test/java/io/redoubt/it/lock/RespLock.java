package io.redoubt.it.lock;

import io.redoubt.it.harness.ClusterNode;
import io.redoubt.it.harness.Poll;
import io.redoubt.it.harness.Resp;
import io.redoubt.it.harness.RespClient;
import java.time.Duration;
import java.util.List;

/** One lock, through the RESP port of one node. Each command has a connection of its own. */
record RespLock(ClusterNode node, String name) {
  /** Outlasts a test's patience, so that expiry cannot hide a hold that was left behind. */
  static final Duration ENDLESS = Poll.PATIENCE.multipliedBy(5);

  /** The token, or nil. */
  Resp tryAcquire(String owner, Duration lease) {
    return node.call("LOCK.ACQUIRE", name, owner, millis(lease));
  }

  /** Waits its turn, and returns the token. */
  long acquire(String owner, Duration lease) {
    try (RespClient waiter = ask(owner, lease, Poll.PATIENCE)) {
      return waiter.read().asLong();
    }
  }

  /** Returns the connection on which the answer will come. */
  RespClient ask(String owner, Duration lease, Duration wait) {
    return node.connect().send("LOCK.ACQUIRE", name, owner, millis(lease), "WAIT", millis(wait));
  }

  boolean renew(long token, Duration lease) {
    return node.call("LOCK.RENEW", name, "" + token, millis(lease)).asLong() == 1;
  }

  boolean release(long token) {
    return node.call("LOCK.RELEASE", name, "" + token).asLong() == 1;
  }

  /** Sets the key of the same name, if the token is still good. */
  Resp fencedSet(long token, String value) {
    return node.call("LOCK.EXEC", name, "" + token, "SET", name, value);
  }

  /** A number from {@code LOCK.INFO}, or 0 if the lock is free. */
  long info(String field) {
    Resp info = node.call("LOCK.INFO", name);
    if (info.isNil()) {
      return 0;
    }
    List<Resp> items = info.asList();
    return items.get(items.indexOf(Resp.bulk(field)) + 1).asLong();
  }

  void awaitInfo(String field, long value) {
    Poll.until("%s to have %d %s".formatted(name, value, field), () -> info(field) == value);
  }

  void awaitFree() {
    awaitInfo("holders", 0);
  }

  private static String millis(Duration time) {
    return Long.toString(time.toMillis());
  }
}
