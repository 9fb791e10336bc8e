package io.redoubt.client;

import static io.redoubt.client.Commands.await;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Sets. A missing key counts as an empty set. A {@link Set} that a method returns looks up byte
 * arrays by their content.
 */
public sealed interface SetCommands<K, V> permits Commands {
  /** SADD: adds the members, and returns how many of them are new. */
  @SuppressWarnings("unchecked") // The array is only read.
  default long sadd(K key, V... members) {
    return await(awaitable().sadd(key, members));
  }

  /** SREM: removes the members, and returns how many of them existed. */
  @SuppressWarnings("unchecked") // The array is only read.
  default long srem(K key, V... members) {
    return await(awaitable().srem(key, members));
  }

  /** SMOVE: moves the member to another set. Returns false if the source does not have it. */
  default boolean smove(K source, K target, V member) {
    return await(awaitable().smove(source, target, member));
  }

  /** SCARD: how many members the set has. */
  default long scard(K key) {
    return await(awaitable().scard(key));
  }

  /** SISMEMBER: whether the set has the member. */
  default boolean sismember(K key, V member) {
    return await(awaitable().sismember(key, member));
  }

  /** SMISMEMBER: whether the set has each member, in order. */
  @SuppressWarnings("unchecked") // The array is only read.
  default List<Boolean> smismember(K key, V... members) {
    return await(awaitable().smismember(key, members));
  }

  /** SMEMBERS: the whole set, in one reply. For a large one, prefer a scan. */
  default Set<V> smembers(K key) {
    return await(awaitable().smembers(key));
  }

  /** SPOP: removes and returns a random member. */
  default Optional<V> spop(K key) {
    return await(awaitable().spop(key));
  }

  /** SPOP with a count: removes and returns up to so many random members. */
  default Set<V> spop(K key, long count) {
    return await(awaitable().spop(key, count));
  }

  /** SRANDMEMBER: a random member, if there is any. */
  default Optional<V> srandmember(K key) {
    return await(awaitable().srandmember(key));
  }

  /**
   * SRANDMEMBER with a count: up to so many different members. A negative count asks for exactly
   * {@code -count}, which may repeat.
   */
  default List<V> srandmember(K key, long count) {
    return await(awaitable().srandmember(key, count));
  }

  /** SINTER: the members that are in all of the sets. */
  @SuppressWarnings("unchecked") // The array is only read.
  default Set<V> sinter(K... keys) {
    return await(awaitable().sinter(keys));
  }

  /** SINTERSTORE: replaces the target with the result of {@link #sinter}, and returns its size. */
  @SuppressWarnings("unchecked") // The array is only read.
  default long sinterstore(K target, K... keys) {
    return await(awaitable().sinterstore(target, keys));
  }

  /** SUNION: the members that are in any of the sets. */
  @SuppressWarnings("unchecked") // The array is only read.
  default Set<V> sunion(K... keys) {
    return await(awaitable().sunion(keys));
  }

  /** SUNIONSTORE: replaces the target with the result of {@link #sunion}, and returns its size. */
  @SuppressWarnings("unchecked") // The array is only read.
  default long sunionstore(K target, K... keys) {
    return await(awaitable().sunionstore(target, keys));
  }

  /** SDIFF: the members of the first set that are in none of the others. */
  @SuppressWarnings("unchecked") // The array is only read.
  default Set<V> sdiff(K... keys) {
    return await(awaitable().sdiff(keys));
  }

  /** SDIFFSTORE: replaces the target with the result of {@link #sdiff}, and returns its size. */
  @SuppressWarnings("unchecked") // The array is only read.
  default long sdiffstore(K target, K... keys) {
    return await(awaitable().sdiffstore(target, keys));
  }

  /** SINTERCARD: how many members are in all of the sets. */
  @SuppressWarnings("unchecked") // The array is only read.
  default long sintercard(K... keys) {
    return await(awaitable().sintercard(keys));
  }

  /** SINTERCARD with LIMIT: stops counting at the limit, unless that is 0. */
  @SuppressWarnings("unchecked") // The array is only read.
  default long sintercardUpTo(long limit, K... keys) {
    return await(awaitable().sintercardUpTo(limit, keys));
  }

  /** SSCAN: one step, from {@link ScanPage#START} or the cursor of the step before. */
  default ScanPage<V> sscan(K key, String cursor, ScanOptions options) {
    return await(awaitable().sscan(key, cursor, options));
  }

  /**
   * SSCAN from start to end, fetching as the iteration goes. A member that exists throughout is
   * returned, perhaps more than once.
   */
  default Iterable<V> sscan(K key, ScanOptions options) {
    return () -> new ScanIterator<>(cursor -> sscan(key, cursor, options));
  }

  private AsyncSetCommands<K, V> awaitable() {
    return ((Commands<K, V>) this).awaitable;
  }
}
