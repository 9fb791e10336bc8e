package io.redoubt.client.recipe;

import static com.google.common.base.Preconditions.checkArgument;

import io.redoubt.client.Redoubt;
import io.redoubt.client.Response;
import io.redoubt.client.Script;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Allows each subject, such as a user, so many permits in a window of time. All limiters with one
 * name share their counts, in any process, and must have the same settings. A refusal uses up
 * nothing. Any thread may use it.
 */
public final class RateLimiter {
  private static final long MAX_FIXED_LIMIT = 1L << 52;
  private static final long MAX_SLIDING_LIMIT = 100_000;

  /** The shebang makes a full store refuse a script before it has counted anything. */
  private static final String ARGUMENTS =
      """
      #!lua
      local key, limit, window, permits = KEYS[1], ARGV[1] + 0, ARGV[2] + 0, ARGV[3] + 0
      """;

  /** A key outlives its deadline by a millisecond, so a time to live of zero ends the window. */
  private static final Script FIXED =
      Script.of(
          ARGUMENTS
              + """
              local left = redis.call('PTTL', key)
              if left <= 0 then
                redis.call('SET', key, permits, 'PX', window)
                return {limit - permits, 0}
              end
              local used = redis.call('GET', key) + 0
              if used + permits > limit then
                return {limit - used, left}
              end
              return {limit - redis.call('INCRBY', key, permits), 0}
              """);

  /** Within one millisecond the count only rises, so a time and a count name one permit. */
  private static final Script SLIDING =
      Script.of(
          ARGUMENTS
              + Spans.NOW
              + """
              redis.call('ZREMRANGEBYSCORE', key, '-inf', now - window)
              local used = redis.call('ZCARD', key)
              local excess = used + permits - limit
              if excess > 0 then
                local granted = redis.call('ZRANGE', key, excess - 1, excess - 1, 'WITHSCORES')[2]
                return {limit - used, granted + window - now}
              end
              for count = used + 1, used + permits do
                redis.call('ZADD', key, now, now .. ':' .. count)
              end
              redis.call('PEXPIRE', key, window)
              return {-excess, 0}
              """);

  /**
   * The answer to one request.
   *
   * @param remaining the permits that the subject could still get at that moment
   * @param retryAfter zero if allowed; otherwise when the request would fit, if no other came first
   */
  public record Decision(boolean allowed, long remaining, Duration retryAfter) {}

  private final Redoubt store;
  private final Script script;
  private final String prefix;
  private final long limit;
  private final long windowMillis;

  private RateLimiter(
      Redoubt store, Script script, String name, long limit, long maxLimit, Duration window) {
    checkArgument(!name.contains(":"), "a limiter's name cannot contain a colon: '%s'", name);
    checkArgument(limit > 0 && limit <= maxLimit, "limit must be 1 to %s, not %s", maxLimit, limit);
    this.store = store;
    this.script = script;
    this.prefix = "limiter:" + name + ":";
    this.limit = limit;
    this.windowMillis = Spans.millis("window", window, 1);
  }

  /**
   * A window starts with a subject's first permit. It takes one counter, but twice the limit can
   * pass around the end of a window.
   */
  public static RateLimiter fixedWindow(Redoubt store, String name, long limit, Duration window) {
    return new RateLimiter(store, FIXED, name, limit, MAX_FIXED_LIMIT, window);
  }

  /**
   * No stretch of time as long as the window has more than the limit, which may be up to 100,000.
   * It remembers each permit for that long.
   */
  public static RateLimiter slidingWindow(Redoubt store, String name, long limit, Duration window) {
    return new RateLimiter(store, SLIDING, name, limit, MAX_SLIDING_LIMIT, window);
  }

  public Decision tryAcquire(String subject) {
    return tryAcquire(subject, 1);
  }

  /** Takes all of the permits, or none. */
  public Decision tryAcquire(String subject, long permits) {
    return decision(store.eval(script, key(subject), arguments(permits)));
  }

  public CompletableFuture<Decision> tryAcquireAsync(String subject, long permits) {
    return store
        .async()
        .eval(script, key(subject), arguments(permits))
        .thenApply(RateLimiter::decision);
  }

  private List<String> key(String subject) {
    return List.of(prefix.concat(subject));
  }

  private Object[] arguments(long permits) {
    checkArgument(
        permits > 0 && permits <= limit, "permits must be 1 to %s, not %s", limit, permits);
    return new Object[] {limit, windowMillis, permits};
  }

  private static Decision decision(Response response) {
    List<Response> parts = response.asList();
    Duration wait = Duration.ofMillis(parts.get(1).asLong());
    return new Decision(wait.isZero(), Math.max(0, parts.get(0).asLong()), wait);
  }
}
