package io.redoubt.benchmarks;

import static io.redoubt.benchmarks.Specimen.Type.HASH;
import static io.redoubt.benchmarks.Specimen.Type.LIST;
import static io.redoubt.benchmarks.Specimen.Type.SET;
import static io.redoubt.benchmarks.Specimen.Type.ZSET;

import io.redoubt.proto.wire.Reply;

/** Work on a random place in one collection that leaves its size as it was. */
public enum Operation {
  LEFT_END(LIST, "LPUSH, LPOP"),
  RIGHT_END(LIST, "RPUSH, RPOP"),
  QUEUE(LIST, "RPUSH, LPOP"),
  LINDEX(LIST, "LINDEX within 100 of an end"),
  HGET(HASH, "HGET"),
  HSET(HASH, "HSET of an existing field"),
  SISMEMBER(SET, "SISMEMBER"),
  SADD(SET, "SADD, SREM"),
  SPOP(SET, "SPOP, SADD"),
  ZADD(ZSET, "ZADD of a new score"),
  ZSCORE(ZSET, "ZSCORE"),
  ZRANK(ZSET, "ZRANK"),
  ZRANGE_BY_RANK(ZSET, "ZRANGE of ten by rank"),
  ZRANGE_BY_SCORE(ZSET, "ZRANGE of ten by score");

  private static final int NEAR_AN_END = 100;

  final Specimen.Type type;
  final String work;

  Operation(Specimen.Type type, String work) {
    this.type = type;
    this.work = work;
  }

  Reply runOn(Specimen specimen) {
    int number = specimen.anyNumber();
    return switch (this) {
      case LEFT_END -> pushAndPop(specimen, "LPUSH", "LPOP", number);
      case RIGHT_END -> pushAndPop(specimen, "RPUSH", "RPOP", number);
      case QUEUE -> pushAndPop(specimen, "RPUSH", "LPOP", number);
      case LINDEX -> specimen.call("LINDEX", "" + (number % (2 * NEAR_AN_END) - NEAR_AN_END));
      case HGET, SISMEMBER, ZSCORE, ZRANK -> specimen.call(name(), Data.member(number));
      case HSET -> specimen.call("HSET", Data.member(number), Data.member(specimen.anyNumber()));
      case SADD -> {
        String absent = Data.member(specimen.size + number);
        specimen.call("SADD", absent);
        yield specimen.call("SREM", absent);
      }
      case SPOP -> specimen.call("SADD", ((Reply.Bulk) specimen.call("SPOP")).bytes().latin1());
      case ZADD -> specimen.call("ZADD", "" + specimen.anyNumber(), Data.member(number));
      case ZRANGE_BY_RANK -> specimen.call("ZRANGE", "" + number, "" + (number + 9));
      case ZRANGE_BY_SCORE ->
          specimen.call("ZRANGE", "" + number, "+inf", "BYSCORE", "LIMIT", "0", "10");
    };
  }

  private static Reply pushAndPop(Specimen list, String push, String pop, int number) {
    list.call(push, Data.member(number));
    return list.call(pop);
  }
}
