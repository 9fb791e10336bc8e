package io.redoubt.client;

import static io.redoubt.client.Commands.await;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Lists. A missing key counts as an empty list. Index 0 is the left end, and -1 the right. */
public sealed interface ListCommands<K, V> permits Commands {
  /** LPUSH: adds each element in turn at the left, and returns the new length. */
  @SuppressWarnings("unchecked") // The array is only read.
  default long lpush(K key, V... elements) {
    return await(awaitable().lpush(key, elements));
  }

  /** RPUSH: adds each element in turn at the right, and returns the new length. */
  @SuppressWarnings("unchecked") // The array is only read.
  default long rpush(K key, V... elements) {
    return await(awaitable().rpush(key, elements));
  }

  /** LPUSHX: as {@link #lpush}, but adds nothing and returns 0 if the key is missing. */
  @SuppressWarnings("unchecked") // The array is only read.
  default long lpushx(K key, V... elements) {
    return await(awaitable().lpushx(key, elements));
  }

  /** RPUSHX: as {@link #rpush}, but adds nothing and returns 0 if the key is missing. */
  @SuppressWarnings("unchecked") // The array is only read.
  default long rpushx(K key, V... elements) {
    return await(awaitable().rpushx(key, elements));
  }

  /** LPOP: removes and returns the leftmost element. */
  default Optional<V> lpop(K key) {
    return await(awaitable().lpop(key));
  }

  /** LPOP with a count: removes up to so many elements, and returns them leftmost first. */
  default List<V> lpop(K key, long count) {
    return await(awaitable().lpop(key, count));
  }

  /** RPOP: removes and returns the rightmost element. */
  default Optional<V> rpop(K key) {
    return await(awaitable().rpop(key));
  }

  /** RPOP with a count: removes up to so many elements, and returns them rightmost first. */
  default List<V> rpop(K key, long count) {
    return await(awaitable().rpop(key, count));
  }

  /** LMPOP: removes up to {@code count} elements from the first of the lists that has any. */
  @SuppressWarnings("unchecked") // The array is only read.
  default Optional<Popped<K, V>> lmpop(ListEnd end, long count, K... keys) {
    return await(awaitable().lmpop(end, count, keys));
  }

  /**
   * LMOVE and RPOPLPUSH: moves one element, and returns it. With one key twice, the list rotates.
   */
  default Optional<V> lmove(K source, K target, ListEnd from, ListEnd to) {
    return await(awaitable().lmove(source, target, from, to));
  }

  /** LLEN: how many elements the list has. */
  default long llen(K key) {
    return await(awaitable().llen(key));
  }

  /** LINDEX: the element at an index, if the list reaches it. */
  default Optional<V> lindex(K key, long index) {
    return await(awaitable().lindex(key, index));
  }

  /** LRANGE: the elements between two indexes, both included. 0 and -1 give them all. */
  default List<V> lrange(K key, long first, long last) {
    return await(awaitable().lrange(key, first, last));
  }

  /** LPOS: the index of the leftmost element that equals this one. */
  default OptionalLong lpos(K key, V element) {
    return await(awaitable().lpos(key, element));
  }

  /** LPOS with options: the index of the match that they choose. */
  default OptionalLong lpos(K key, V element, LposOptions options) {
    return await(awaitable().lpos(key, element, options));
  }

  /** LPOS with COUNT: the indexes of up to {@code count} matches, or of all if that is 0. */
  default List<Long> lpos(K key, V element, LposOptions options, long count) {
    return await(awaitable().lpos(key, element, options, count));
  }

  /** LSET: replaces the element at an index. It is refused if there is none. */
  default void lset(K key, long index, V element) {
    await(awaitable().lset(key, index, element));
  }

  /**
   * LINSERT with BEFORE: inserts to the left of the leftmost element that equals the pivot. Returns
   * the new length, or nothing if there is no such element.
   */
  default OptionalLong linsertBefore(K key, V pivot, V element) {
    return await(awaitable().linsertBefore(key, pivot, element));
  }

  /** LINSERT with AFTER: as {@link #linsertBefore}, but to the right of the pivot. */
  default OptionalLong linsertAfter(K key, V pivot, V element) {
    return await(awaitable().linsertAfter(key, pivot, element));
  }

  /**
   * LREM: removes up to {@code count} equal elements, and returns how many it removed. A positive
   * count starts at the left, a negative one at the right, and 0 removes them all.
   */
  default long lrem(K key, long count, V element) {
    return await(awaitable().lrem(key, count, element));
  }

  /** LTRIM: keeps only the elements between two indexes, both included. */
  default void ltrim(K key, long first, long last) {
    await(awaitable().ltrim(key, first, last));
  }

  private AsyncListCommands<K, V> awaitable() {
    return ((Commands<K, V>) this).awaitable;
  }
}
