package io.redoubt.client;

import static io.redoubt.client.Commands.await;

import java.time.Duration;
import java.util.Optional;

/**
 * Pops that wait for an element, and give nothing if none comes within the timeout. That must be
 * positive; {@code ChronoUnit.FOREVER.getDuration()} sets no limit. Waiters are served in order of
 * arrival, also after a failover. A fenced call does not wait, nor does one in a transaction.
 *
 * <p>An interrupt, or closing the client, ends the wait with a {@link
 * io.redoubt.client.error.NotAppliedException}. If an element came first, it is returned instead.
 */
public sealed interface BlockingPopCommands<K, V> permits Commands {
  /** BLPOP: removes the leftmost element of the first list that has one. */
  @SuppressWarnings("unchecked") // The array is only read.
  default Optional<Taken<K, V>> blpop(Duration timeout, K... keys) {
    return await(awaitable().blpop(timeout, keys));
  }

  /** BRPOP: removes the rightmost element of the first list that has one. */
  @SuppressWarnings("unchecked") // The array is only read.
  default Optional<Taken<K, V>> brpop(Duration timeout, K... keys) {
    return await(awaitable().brpop(timeout, keys));
  }

  /** BLMPOP: removes up to {@code count} elements from the first list that has any. */
  @SuppressWarnings("unchecked") // The array is only read.
  default Optional<Popped<K, V>> blmpop(Duration timeout, ListEnd end, long count, K... keys) {
    return await(awaitable().blmpop(timeout, end, count, keys));
  }

  /** BLMOVE and BRPOPLPUSH: moves one element, and returns it. */
  default Optional<V> blmove(Duration timeout, K source, K target, ListEnd from, ListEnd to) {
    return await(awaitable().blmove(timeout, source, target, from, to));
  }

  /** BZPOPMIN: removes the lowest member of the first sorted set that has one. */
  @SuppressWarnings("unchecked") // The array is only read.
  default Optional<Taken<K, Scored<V>>> bzpopmin(Duration timeout, K... keys) {
    return await(awaitable().bzpopmin(timeout, keys));
  }

  /** BZPOPMAX: removes the highest member of the first sorted set that has one. */
  @SuppressWarnings("unchecked") // The array is only read.
  default Optional<Taken<K, Scored<V>>> bzpopmax(Duration timeout, K... keys) {
    return await(awaitable().bzpopmax(timeout, keys));
  }

  /** BZMPOP MIN: as {@link #bzpopmin}, for up to {@code count} members. */
  @SuppressWarnings("unchecked") // The array is only read.
  default Optional<Popped<K, Scored<V>>> bzmpopMin(Duration timeout, long count, K... keys) {
    return await(awaitable().bzmpopMin(timeout, count, keys));
  }

  /** BZMPOP MAX: as {@link #bzpopmax}, for up to {@code count} members. */
  @SuppressWarnings("unchecked") // The array is only read.
  default Optional<Popped<K, Scored<V>>> bzmpopMax(Duration timeout, long count, K... keys) {
    return await(awaitable().bzmpopMax(timeout, count, keys));
  }

  private AsyncCommands<K, V> awaitable() {
    return ((Commands<K, V>) this).awaitable;
  }
}
