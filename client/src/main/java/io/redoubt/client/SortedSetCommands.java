package io.redoubt.client;

import static io.redoubt.client.Commands.await;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;

/**
 * The members of sorted sets, which are ordered by score and then by their bytes. A missing key
 * counts as an empty set. A score may be infinite, but NaN is refused.
 *
 * @see SortedSetRangeCommands
 * @see SortedSetAlgebraCommands
 */
public sealed interface SortedSetCommands<K, V> permits Commands {
  /** ZADD: adds the member or changes its score, and tells whether it is new. */
  default boolean zadd(K key, double score, V member) {
    return await(awaitable().zadd(key, score, member));
  }

  /** ZADD with options: tells whether the member was added or, with CH, added or changed. */
  default boolean zadd(K key, double score, V member, ZaddOptions options) {
    return await(awaitable().zadd(key, score, member, options));
  }

  /** ZADD: adds or changes all members at one instant, and returns how many are new. */
  default long zadd(K key, Collection<Scored<V>> members) {
    return await(awaitable().zadd(key, members));
  }

  /** ZADD with options: returns how many members were added or, with CH, added or changed. */
  default long zadd(K key, Collection<Scored<V>> members, ZaddOptions options) {
    return await(awaitable().zadd(key, members, options));
  }

  /** ZADD with INCR: as {@link #zincrby}, but empty if the options' condition prevented it. */
  default OptionalDouble zaddIncr(K key, double amount, V member, ZaddOptions options) {
    return await(awaitable().zaddIncr(key, amount, member, options));
  }

  /** ZINCRBY: adds to the member's score, and returns the sum. A missing member starts at 0. */
  default double zincrby(K key, double amount, V member) {
    return await(awaitable().zincrby(key, amount, member));
  }

  /** ZREM: removes the members, and returns how many of them existed. */
  @SuppressWarnings("unchecked") // The array is only read.
  default long zrem(K key, V... members) {
    return await(awaitable().zrem(key, members));
  }

  /** ZCARD: how many members the set has. */
  default long zcard(K key) {
    return await(awaitable().zcard(key));
  }

  /** ZSCORE: the member's score, if it exists. */
  default OptionalDouble zscore(K key, V member) {
    return await(awaitable().zscore(key, member));
  }

  /** ZMSCORE: each member's score, in order; empty where a member is missing. */
  @SuppressWarnings("unchecked") // The array is only read.
  default List<OptionalDouble> zmscore(K key, V... members) {
    return await(awaitable().zmscore(key, members));
  }

  /** ZRANK: how many members come before this one, if it exists. */
  default OptionalLong zrank(K key, V member) {
    return await(awaitable().zrank(key, member));
  }

  /** ZRANK with WITHSCORE: the rank and the score, at one instant. */
  default Optional<Ranked> zrankWithScore(K key, V member) {
    return await(awaitable().zrankWithScore(key, member));
  }

  /** ZREVRANK: how many members come after this one, if it exists. */
  default OptionalLong zrevrank(K key, V member) {
    return await(awaitable().zrevrank(key, member));
  }

  /** ZREVRANK with WITHSCORE: the rank from the highest score down, and the score. */
  default Optional<Ranked> zrevrankWithScore(K key, V member) {
    return await(awaitable().zrevrankWithScore(key, member));
  }

  /** ZPOPMIN: removes and returns the member with the lowest score. */
  default Optional<Scored<V>> zpopmin(K key) {
    return await(awaitable().zpopmin(key));
  }

  /** ZPOPMIN with a count: removes up to so many members, and returns them lowest first. */
  default List<Scored<V>> zpopmin(K key, long count) {
    return await(awaitable().zpopmin(key, count));
  }

  /**
   * ZMPOP with MIN: as {@link #zpopmin(Object, long)}, from the first of the sets that has any
   * member.
   */
  @SuppressWarnings("unchecked") // The array is only read.
  default Optional<Popped<K, Scored<V>>> zmpopMin(long count, K... keys) {
    return await(awaitable().zmpopMin(count, keys));
  }

  /** ZPOPMAX: removes and returns the member with the highest score. */
  default Optional<Scored<V>> zpopmax(K key) {
    return await(awaitable().zpopmax(key));
  }

  /** ZPOPMAX with a count: removes up to so many members, and returns them highest first. */
  default List<Scored<V>> zpopmax(K key, long count) {
    return await(awaitable().zpopmax(key, count));
  }

  /**
   * ZMPOP with MAX: as {@link #zpopmax(Object, long)}, from the first of the sets that has any
   * member.
   */
  @SuppressWarnings("unchecked") // The array is only read.
  default Optional<Popped<K, Scored<V>>> zmpopMax(long count, K... keys) {
    return await(awaitable().zmpopMax(count, keys));
  }

  /** ZRANDMEMBER: a random member, if there is any. */
  default Optional<V> zrandmember(K key) {
    return await(awaitable().zrandmember(key));
  }

  /**
   * ZRANDMEMBER with a count: up to so many different members. A negative count asks for exactly
   * {@code -count}, which may repeat.
   */
  default List<V> zrandmember(K key, long count) {
    return await(awaitable().zrandmember(key, count));
  }

  /** ZRANDMEMBER with a count and WITHSCORES: the members with their scores. */
  default List<Scored<V>> zrandmemberWithScores(K key, long count) {
    return await(awaitable().zrandmemberWithScores(key, count));
  }

  /** ZSCAN: one step, from {@link ScanPage#START} or the cursor of the step before. */
  default ScanPage<Scored<V>> zscan(K key, String cursor, ScanOptions options) {
    return await(awaitable().zscan(key, cursor, options));
  }

  /**
   * ZSCAN from start to end, fetching as the iteration goes. A member that exists throughout is
   * returned, perhaps more than once.
   */
  default Iterable<Scored<V>> zscan(K key, ScanOptions options) {
    return () -> new ScanIterator<>(cursor -> zscan(key, cursor, options));
  }

  private AsyncSortedSetCommands<K, V> awaitable() {
    return ((Commands<K, V>) this).awaitable;
  }
}
