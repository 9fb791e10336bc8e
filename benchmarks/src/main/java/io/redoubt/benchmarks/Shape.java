package io.redoubt.benchmarks;

import static io.redoubt.benchmarks.Data.key;
import static io.redoubt.benchmarks.Data.member;

import java.util.ArrayList;
import java.util.List;

/** A kind of data whose memory is measured. Keys and members have 16 bytes. */
enum Shape {
  STRING("a key with a 16-byte value"),
  TTL("a key with a 16-byte value and a TTL"),
  STRING_100("a key with a 100-byte value"),
  HASH("a hash of ten 7-byte fields with 10-byte values"),
  ZSET("a member of one sorted set"),
  SET("a member of one set"),
  LIST("an element of one list");

  private static final int FIELDS = 10;

  final String element;

  Shape(String element) {
    this.element = element;
  }

  /** The command that adds the element with this number. */
  List<String> add(int number) {
    return switch (this) {
      case STRING -> List.of("SET", key(number), member(number));
      case TTL -> List.of("SET", key(number), member(number), "EX", "86400");
      case STRING_100 -> List.of("SET", key(number), Data.VALUE);
      case HASH -> hash(number);
      case ZSET ->
          List.of(
              "ZADD", key(0), "" + Data.score(number, BytesPerElement.ELEMENTS), member(number));
      case SET -> List.of("SADD", key(0), member(number));
      case LIST -> List.of("RPUSH", key(0), member(number));
    };
  }

  private static List<String> hash(int number) {
    List<String> command = new ArrayList<>(List.of("HSET", key(number)));
    for (int field = 0; field < FIELDS; field++) {
      command.add("field:" + field);
      command.add(Data.numbered("v" + field + ":", number, 10));
    }
    return command;
  }
}
