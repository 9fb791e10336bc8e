package io.redoubt.client;

import static io.redoubt.client.Commands.await;

import java.util.List;

/**
 * Ranges of sorted sets: by rank, by score, or by the members' bytes. Rank 0 has the lowest score
 * and rank -1 the highest, and a range of ranks includes both its ends.
 */
public sealed interface SortedSetRangeCommands<K, V> permits Commands {
  /** ZRANGE: the members between two ranks. 0 and -1 give them all. */
  default List<V> zrange(K key, long first, long last) {
    return await(awaitable().zrange(key, first, last));
  }

  /** ZRANGE with BYSCORE, and ZRANGEBYSCORE: the members whose scores are in the range. */
  default List<V> zrange(K key, ScoreRange scores) {
    return await(awaitable().zrange(key, scores));
  }

  /** ZRANGE with BYSCORE, REV and LIMIT, and ZREVRANGEBYSCORE. */
  default List<V> zrange(K key, ScoreRange scores, RangeOptions options) {
    return await(awaitable().zrange(key, scores, options));
  }

  /** ZRANGE with BYLEX, and ZRANGEBYLEX: the members that are in the range. */
  default List<V> zrange(K key, LexRange<V> members) {
    return await(awaitable().zrange(key, members));
  }

  /** ZRANGE with BYLEX, REV and LIMIT, and ZREVRANGEBYLEX. */
  default List<V> zrange(K key, LexRange<V> members, RangeOptions options) {
    return await(awaitable().zrange(key, members, options));
  }

  /** ZRANGE with WITHSCORES: the members between two ranks, with their scores. */
  default List<Scored<V>> zrangeWithScores(K key, long first, long last) {
    return await(awaitable().zrangeWithScores(key, first, last));
  }

  /** ZRANGE with BYSCORE and WITHSCORES: the members in the range, with their scores. */
  default List<Scored<V>> zrangeWithScores(K key, ScoreRange scores) {
    return await(awaitable().zrangeWithScores(key, scores));
  }

  /** ZRANGE with BYSCORE, REV, LIMIT and WITHSCORES. */
  default List<Scored<V>> zrangeWithScores(K key, ScoreRange scores, RangeOptions options) {
    return await(awaitable().zrangeWithScores(key, scores, options));
  }

  /**
   * ZRANGE with REV, and ZREVRANGE: ranks count from the highest score, so 0 and 9 give the top
   * ten.
   */
  default List<V> zrevrange(K key, long first, long last) {
    return await(awaitable().zrevrange(key, first, last));
  }

  /** ZRANGE with REV and WITHSCORES: as {@link #zrevrange}, with the scores. */
  default List<Scored<V>> zrevrangeWithScores(K key, long first, long last) {
    return await(awaitable().zrevrangeWithScores(key, first, last));
  }

  /** ZRANGESTORE: replaces the target with the members between two ranks, and returns its size. */
  default long zrangestore(K target, K source, long first, long last) {
    return await(awaitable().zrangestore(target, source, first, last));
  }

  /** ZRANGESTORE with BYSCORE: the same for a range of scores. */
  default long zrangestore(K target, K source, ScoreRange scores, RangeOptions options) {
    return await(awaitable().zrangestore(target, source, scores, options));
  }

  /** ZRANGESTORE with BYLEX: the same for a range of members. */
  default long zrangestore(K target, K source, LexRange<V> members, RangeOptions options) {
    return await(awaitable().zrangestore(target, source, members, options));
  }

  /** ZRANGESTORE with REV: the same for ranks that count from the highest score. */
  default long zrevrangestore(K target, K source, long first, long last) {
    return await(awaitable().zrevrangestore(target, source, first, last));
  }

  /** ZCOUNT: how many members have a score in the range. */
  default long zcount(K key, ScoreRange scores) {
    return await(awaitable().zcount(key, scores));
  }

  /** ZLEXCOUNT: how many members are in the range. */
  default long zlexcount(K key, LexRange<V> members) {
    return await(awaitable().zlexcount(key, members));
  }

  /** ZREMRANGEBYRANK: removes the members between two ranks, and returns how many. */
  default long zremrangebyrank(K key, long first, long last) {
    return await(awaitable().zremrangebyrank(key, first, last));
  }

  /** ZREMRANGEBYSCORE: removes the members whose scores are in the range, and returns how many. */
  default long zremrangebyscore(K key, ScoreRange scores) {
    return await(awaitable().zremrangebyscore(key, scores));
  }

  /** ZREMRANGEBYLEX: removes the members that are in the range, and returns how many. */
  default long zremrangebylex(K key, LexRange<V> members) {
    return await(awaitable().zremrangebylex(key, members));
  }

  private AsyncSortedSetRangeCommands<K, V> awaitable() {
    return ((Commands<K, V>) this).awaitable;
  }
}
