package io.redoubt.client.recipe;

import io.redoubt.client.Redoubt;
import io.redoubt.client.Response;
import io.redoubt.client.Script;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/**
 * One shard of a {@link DelayedQueue}. A sorted set has the time at which each task is next due: a
 * claim only moves that to the end of its lease, so a task comes back with no sweeper. A hash has
 * each task's payload, its count of claims, and the receipt of the last one.
 */
final class Timers {
  private static final String NAMES =
      Spans.NOW
          + """
          local due, tasks, id = KEYS[1], KEYS[2], ARGV[1]
          local function isClaimedWith(receipt)
            return redis.call('HGET', tasks, 'receipt:' .. id) == receipt
          end
          """;

  private static final Script SCHEDULE =
      Script.of(
          "#!lua\n"
              + NAMES
              + """
              redis.call('HSET', tasks, 'payload:' .. id, ARGV[2])
              redis.call('HDEL', tasks, 'receipt:' .. id, 'attempt:' .. id)
              redis.call('ZADD', due, now + ARGV[3], id)
              """);

  private static final Script PEEK =
      Script.readOnly(
          Spans.NOW
              + """
              local first = redis.call('ZRANGE', KEYS[1], 0, 0, 'WITHSCORES')[2]
              return first and first - now
              """);

  /** Workers must be able to drain a store that is full. */
  private static final String DRAINS = "#!lua flags=allow-oom\n" + NAMES;

  private static final Script CLAIM =
      Script.of(
          DRAINS
              + """
              local receipt, lease = ARGV[1], ARGV[2]
              id = redis.call('ZRANGEBYSCORE', due, '-inf', now, 'LIMIT', 0, 1)[1]
              if not id then return nil end
              local payload = redis.call('HGET', tasks, 'payload:' .. id)
              if not payload then
                redis.call('ZREM', due, id)
                return nil
              end
              redis.call('ZADD', due, now + lease, id)
              redis.call('HSET', tasks, 'receipt:' .. id, receipt)
              return {id, payload, redis.call('HINCRBY', tasks, 'attempt:' .. id, 1)}
              """);

  private static final Script POSTPONE =
      Script.of(
          DRAINS
              + """
              if not isClaimedWith(ARGV[2]) then return 0 end
              redis.call('ZADD', due, now + ARGV[3], id)
              if ARGV[4] == 'release' then redis.call('HDEL', tasks, 'receipt:' .. id) end
              return 1
              """);

  private static final Script REMOVE =
      Script.of(
          DRAINS
              + """
              if ARGV[2] and not isClaimedWith(ARGV[2]) then return 0 end
              redis.call('HDEL', tasks, 'payload:' .. id, 'receipt:' .. id, 'attempt:' .. id)
              return redis.call('ZREM', due, id)
              """);

  private final Redoubt store;
  private final List<String> keys;

  Timers(Redoubt store, String queue, int shard) {
    this.store = store;
    String prefix = "queue:{" + queue + ":" + shard + "}:";
    keys = List.of(prefix + "due", prefix + "tasks");
  }

  void schedule(String id, String payload, long delayMillis) {
    store.eval(SCHEDULE, keys, id, payload, delayMillis);
  }

  /** Negative if a task is overdue, and {@link Long#MAX_VALUE} if there is none. */
  CompletableFuture<Long> millisUntilDue() {
    return store
        .async()
        .eval(PEEK, keys)
        .thenApply(millis -> millis.isNil() ? Long.MAX_VALUE : millis.asLong());
  }

  Optional<ClaimedTask> claim(long leaseMillis) {
    String receipt = UUID.randomUUID().toString();
    Response task = store.eval(CLAIM, keys, receipt, leaseMillis);
    if (task.isNil()) {
      return Optional.empty();
    }
    List<Response> parts = task.asList();
    return Optional.of(
        new ClaimedTask(
            this, receipt, parts.get(0).asText(), parts.get(1).asText(), parts.get(2).asLong()));
  }

  boolean postpone(String id, String receipt, long millis, boolean releases) {
    return store.eval(POSTPONE, keys, id, receipt, millis, releases ? "release" : "keep").asLong()
        == 1;
  }

  boolean confirm(String id, String receipt) {
    return store.eval(REMOVE, keys, id, receipt).asLong() == 1;
  }

  boolean cancel(String id) {
    return store.eval(REMOVE, keys, id).asLong() == 1;
  }

  long size() {
    return store.zcard(keys.get(0));
  }
}
