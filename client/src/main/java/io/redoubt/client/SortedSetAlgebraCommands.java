package io.redoubt.client;

import static io.redoubt.client.Commands.await;

import java.util.List;

/**
 * Intersections, unions and differences of sorted sets. A missing key counts as an empty set, and a
 * plain set as one whose scores are all 1.
 */
public sealed interface SortedSetAlgebraCommands<K, V> permits Commands {
  /** ZINTER: the members that are in all of the sets, ordered by the sums of their scores. */
  @SuppressWarnings("unchecked") // The array is only read.
  default List<V> zinter(K... keys) {
    return await(awaitable().zinter(keys));
  }

  /** ZINTER with WEIGHTS and AGGREGATE: ordered by the scores that the options give. */
  @SuppressWarnings("unchecked") // The array is only read.
  default List<V> zinter(CombineOptions options, K... keys) {
    return await(awaitable().zinter(options, keys));
  }

  /** ZINTER with WITHSCORES: the members with the scores that the options give. */
  @SuppressWarnings("unchecked") // The array is only read.
  default List<Scored<V>> zinterWithScores(CombineOptions options, K... keys) {
    return await(awaitable().zinterWithScores(options, keys));
  }

  /**
   * ZINTERSTORE: replaces the target with the intersection, summing scores, and returns its size.
   */
  @SuppressWarnings("unchecked") // The array is only read.
  default long zinterstore(K target, K... keys) {
    return await(awaitable().zinterstore(target, keys));
  }

  /** ZINTERSTORE with WEIGHTS and AGGREGATE. */
  @SuppressWarnings("unchecked") // The array is only read.
  default long zinterstore(K target, CombineOptions options, K... keys) {
    return await(awaitable().zinterstore(target, options, keys));
  }

  /** ZUNION: the members that are in any of the sets, ordered by the sums of their scores. */
  @SuppressWarnings("unchecked") // The array is only read.
  default List<V> zunion(K... keys) {
    return await(awaitable().zunion(keys));
  }

  /** ZUNION with WEIGHTS and AGGREGATE: ordered by the scores that the options give. */
  @SuppressWarnings("unchecked") // The array is only read.
  default List<V> zunion(CombineOptions options, K... keys) {
    return await(awaitable().zunion(options, keys));
  }

  /** ZUNION with WITHSCORES: the members with the scores that the options give. */
  @SuppressWarnings("unchecked") // The array is only read.
  default List<Scored<V>> zunionWithScores(CombineOptions options, K... keys) {
    return await(awaitable().zunionWithScores(options, keys));
  }

  /** ZUNIONSTORE: replaces the target with the union, summing scores, and returns its size. */
  @SuppressWarnings("unchecked") // The array is only read.
  default long zunionstore(K target, K... keys) {
    return await(awaitable().zunionstore(target, keys));
  }

  /** ZUNIONSTORE with WEIGHTS and AGGREGATE. */
  @SuppressWarnings("unchecked") // The array is only read.
  default long zunionstore(K target, CombineOptions options, K... keys) {
    return await(awaitable().zunionstore(target, options, keys));
  }

  /** ZINTERCARD: how many members are in all of the sets. */
  @SuppressWarnings("unchecked") // The array is only read.
  default long zintercard(K... keys) {
    return await(awaitable().zintercard(keys));
  }

  /** ZINTERCARD with LIMIT: stops counting at the limit, unless that is 0. */
  @SuppressWarnings("unchecked") // The array is only read.
  default long zintercardUpTo(long limit, K... keys) {
    return await(awaitable().zintercardUpTo(limit, keys));
  }

  /** ZDIFF: the members of the first set that are in none of the others, in its order. */
  @SuppressWarnings("unchecked") // The array is only read.
  default List<V> zdiff(K... keys) {
    return await(awaitable().zdiff(keys));
  }

  /** ZDIFF with WITHSCORES: the members with their scores in the first set. */
  @SuppressWarnings("unchecked") // The array is only read.
  default List<Scored<V>> zdiffWithScores(K... keys) {
    return await(awaitable().zdiffWithScores(keys));
  }

  /** ZDIFFSTORE: replaces the target with the difference, and returns its size. */
  @SuppressWarnings("unchecked") // The array is only read.
  default long zdiffstore(K target, K... keys) {
    return await(awaitable().zdiffstore(target, keys));
  }

  private AsyncSortedSetAlgebraCommands<K, V> awaitable() {
    return ((Commands<K, V>) this).awaitable;
  }
}
