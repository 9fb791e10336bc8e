package io.redoubt.it.consistency;

import java.time.Duration;
import java.util.List;

/**
 * What a client asks for. A key is either a list, which only grows by unique tokens, or a mortal
 * key, which is set once with a lifetime.
 *
 * @param token what a write stores; empty for a read
 */
record Command(Kind kind, String key, String token) {
  static final int TOKEN_LENGTH = 8;
  static final Duration LIFETIME = Duration.ofMillis(200);

  enum Kind {
    APPEND,
    GET_LIST,
    SET_MORTAL,
    GET_MORTAL
  }

  boolean writes() {
    return !token.isEmpty();
  }

  boolean isOnList() {
    return kind == Kind.APPEND || kind == Kind.GET_LIST;
  }

  List<String> args() {
    return switch (kind) {
      case APPEND -> List.of("APPEND", key, token);
      case SET_MORTAL -> List.of("SET", key, token, "PX", Long.toString(LIFETIME.toMillis()));
      case GET_LIST, GET_MORTAL -> List.of("GET", key);
    };
  }

  @Override
  public String toString() {
    return String.join(" ", args());
  }
}
