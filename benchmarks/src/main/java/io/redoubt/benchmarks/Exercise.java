package io.redoubt.benchmarks;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A test of {@code redis-benchmark}, by its name there or as a command of ours, and the data that
 * it needs.
 */
enum Exercise {
  SET,
  GET,
  INCR,
  MSET,
  LPUSH,
  RPUSH,
  LPOP,
  RPOP,
  SADD,
  HSET,
  SPOP,
  ZADD,
  ZPOPMIN,
  LRANGE_100,
  LRANGE_300,
  LRANGE_500,
  LRANGE_600,
  EVAL,
  BRPOPLPUSH,
  PUBLISH;

  private static final int ELEMENTS_PER_COMMAND = 1000;
  private static final String LIMITER =
      "local n = redis.call('incr', KEYS[1]) redis.call('pexpire', KEYS[1], 60000) return n";

  /** The program's last arguments. */
  List<String> arguments() {
    return switch (this) {
      case EVAL -> List.of("EVAL", LIMITER, "1", "limit:__rand_int__");
      case BRPOPLPUSH -> List.of("BRPOPLPUSH", "mylist", "mylist", "1");
      case PUBLISH -> List.of("PUBLISH", "news", Data.VALUE);
      default -> List.of("-t", name());
    };
  }

  /**
   * The collection that each request makes longer or shorter, so that each round needs a new one.
   * The LRANGE tests push as often as they read. The other tests only pick among a fixed number of
   * keys or members.
   */
  Optional<String> renewedKey() {
    return switch (this) {
      case SET, GET, INCR, MSET, SADD, HSET, ZADD, EVAL, PUBLISH -> Optional.empty();
      case SPOP -> Optional.of("myset");
      case ZPOPMIN -> Optional.of("myzset");
      default -> Optional.of("mylist");
    };
  }

  /** Commands that leave the key with more than this many elements, if the test pops. */
  Stream<List<String>> stock(String key, int pops) {
    // The program rounds its count up to whole pipelines, so there is a command to spare.
    int commands = pops / ELEMENTS_PER_COMMAND + 2;
    return switch (this) {
      case LPOP, RPOP -> stock("RPUSH", key, commands, i -> List.of(Data.VALUE));
      case BRPOPLPUSH -> stock("RPUSH", key, 1, i -> List.of(Data.VALUE));
      case SPOP -> stock("SADD", key, commands, i -> List.of(Data.member(i)));
      case ZPOPMIN -> stock("ZADD", key, commands, i -> List.of("" + i, Data.member(i)));
      default -> Stream.empty();
    };
  }

  private static Stream<List<String>> stock(
      String name, String key, int commands, IntFunction<List<String>> element) {
    return IntStream.range(0, commands)
        .mapToObj(
            number -> {
              List<String> command = new ArrayList<>(List.of(name, key));
              for (int i = 0; i < ELEMENTS_PER_COMMAND; i++) {
                command.addAll(element.apply(number * ELEMENTS_PER_COMMAND + i));
              }
              return command;
            });
  }
}
