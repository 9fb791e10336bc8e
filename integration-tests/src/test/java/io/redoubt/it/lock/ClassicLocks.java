package io.redoubt.it.lock;

import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.it.harness.Poll;
import io.redoubt.it.harness.Resp;
import io.redoubt.it.harness.RespClient;
import java.util.UUID;

/** The locks that applications build from plain Redis commands. Each does work while it holds. */
final class ClassicLocks {
  private static final String COMPARE_AND_DELETE =
      "return redis.call('GET', KEYS[1]) == ARGV[1] and redis.call('DEL', KEYS[1]) or 0";

  private ClassicLocks() {}

  /** The value names the holder, so that nobody else can release the lock. */
  static void withOwner(RespClient client, String key, Runnable work) {
    String owner = UUID.randomUUID().toString();
    String seconds = Long.toString(Poll.PATIENCE.toSeconds());
    Poll.until(key, () -> !client.call("SET", key, owner, "NX", "EX", seconds).isNil());
    assertThat(client.call("EVAL", COMPARE_AND_DELETE, "1", key, "a stranger").asLong()).isZero();
    work.run();
    assertThat(client.call("EVAL", COMPARE_AND_DELETE, "1", key, owner).asLong()).isOne();
  }

  /**
   * The value is the hold's deadline. A holder that {@code abandons} the lock leaves a deadline
   * that has passed, as a crashed one would, and the others race for it with GETSET.
   */
  static void withDeadline(RespClient client, String key, boolean abandons, Runnable work) {
    Poll.until(
        key,
        () -> {
          String deadline = Long.toString(System.currentTimeMillis() + Poll.PATIENCE.toMillis());
          return client.call("SETNX", key, deadline).asLong() == 1
              || (isOver(client.call("GET", key)) && isOver(client.call("GETSET", key, deadline)));
        });
    work.run();
    Resp released = abandons ? client.call("SET", key, "0") : client.call("DEL", key);
    assertThat(released).isIn(Resp.OK, Resp.integer(1));
  }

  private static boolean isOver(Resp deadline) {
    return deadline.isNil() || deadline.asLong() < System.currentTimeMillis();
  }
}
