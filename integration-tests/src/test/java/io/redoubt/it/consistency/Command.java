package io.redoubt.it.consistency;

import io.redoubt.client.Script;
import java.time.Duration;
import java.util.List;

/**
 * What a client asks for. Every write stores a token of its own.
 *
 * @param token what a write stores; empty for a read or a pop
 * @param base what the WATCH before a {@link Kind#COMMIT} saw; otherwise empty
 */
record Command(Kind kind, String key, String token, String base) {
  static final int TOKEN_LENGTH = 8;
  static final Duration LIFETIME = Duration.ofMillis(200);

  /** Shorter than a request's timeout, and long enough to span a failover. */
  static final Duration POP_TIMEOUT = Duration.ofMillis(1250);

  /** Nobody reads the times and random numbers, but they count toward each replica's digest. */
  static final String APPEND_SOURCE =
      """
      local now = redis.call('TIME')
      redis.call('APPEND', KEYS[2], now[1] .. now[2] .. math.random(1000000))
      return redis.call('APPEND', KEYS[1], ARGV[1])
      """;

  static final Script APPEND_SCRIPT = Script.of(APPEND_SOURCE);

  static final String READ_QUEUE_SOURCE =
      "return {redis.call('LRANGE', KEYS[1], 0, -1), redis.call('LRANGE', KEYS[2], 0, -1)}";

  /** What a key is used for. */
  enum Shape {
    /** A string that only grows by tokens. */
    LIST,
    /** A list whose twin is always written in the same MULTI block, and so must equal it. */
    PAIR,
    /** Set once, with a lifetime. */
    MORTAL,
    /** A Redis list of tokens. Its twin collects those that are moved. */
    QUEUE
  }

  enum Kind {
    APPEND(Shape.LIST),
    EVAL_APPEND(Shape.LIST),
    EVALSHA_APPEND(Shape.LIST),
    GET_LIST(Shape.LIST),
    APPEND_PAIR(Shape.PAIR),
    /** Watches a pair, and reads its first key. */
    WATCH(Shape.PAIR),
    /** Overwrites a pair with what WATCH saw and one more token, so a missed conflict loses one. */
    COMMIT(Shape.PAIR),
    GET_PAIR(Shape.PAIR),
    SET_MORTAL(Shape.MORTAL),
    GET_MORTAL(Shape.MORTAL),
    PUSH(Shape.QUEUE),
    POP(Shape.QUEUE),
    MOVE(Shape.QUEUE),
    READ_QUEUE(Shape.QUEUE);

    final Shape shape;

    Kind(Shape shape) {
      this.shape = shape;
    }
  }

  Command(Kind kind, String key, String token) {
    this(kind, key, token, "");
  }

  boolean writes() {
    return !token.isEmpty();
  }

  /** A second key in the same slot. */
  String twin() {
    return "{" + key + "}:twin";
  }

  /** What to send over RESP. The last reply is the one that counts. */
  List<List<String>> requests() {
    String timeout = Double.toString(POP_TIMEOUT.toMillis() / 1000.0);
    return switch (kind) {
      case APPEND -> one("APPEND", key, token);
      case EVAL_APPEND -> one("EVAL", APPEND_SOURCE, "2", key, twin(), token);
      case EVALSHA_APPEND -> one("EVALSHA", APPEND_SCRIPT.digest(), "2", key, twin(), token);
      case GET_LIST, GET_MORTAL -> one("GET", key);
      case APPEND_PAIR -> onBoth("APPEND", token);
      case WATCH -> List.of(List.of("UNWATCH"), List.of("WATCH", key), List.of("GET", key));
      case COMMIT -> onBoth("SET", base + token);
      case GET_PAIR -> one("MGET", key, twin());
      case SET_MORTAL -> one("SET", key, token, "PX", Long.toString(LIFETIME.toMillis()));
      case PUSH -> one("RPUSH", key, token);
      case POP -> one("BLPOP", key, timeout);
      case MOVE -> one("BLMOVE", key, twin(), "LEFT", "RIGHT", timeout);
      case READ_QUEUE -> one("EVAL_RO", READ_QUEUE_SOURCE, "2", key, twin());
    };
  }

  private static List<List<String>> one(String... args) {
    return List.of(List.of(args));
  }

  private List<List<String>> onBoth(String name, String value) {
    return List.of(
        List.of("MULTI"), List.of(name, key, value), List.of(name, twin(), value), List.of("EXEC"));
  }

  @Override
  public String toString() {
    return (kind + " " + key + " " + base + token).strip();
  }
}
