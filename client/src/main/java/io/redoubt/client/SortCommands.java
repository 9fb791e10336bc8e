package io.redoubt.client;

import static io.redoubt.client.Commands.await;

import java.util.List;
import java.util.Optional;

/**
 * Sorts the elements of a list, a set or a sorted set.
 *
 * <p>A pattern names a value for each element, which takes the place of its first {@code *}: {@code
 * name:*} is a string, and {@code user:*->name} a field of a hash. The pattern {@code #} is the
 * element itself.
 */
public sealed interface SortCommands<K, V> permits Commands {
  /** SORT and SORT_RO: the elements as numbers, lowest first. It is refused if one is no number. */
  default List<V> sort(K key) {
    return await(awaitable().sort(key));
  }

  /** SORT and SORT_RO with options. */
  default List<V> sort(K key, SortOptions options) {
    return await(awaitable().sort(key, options));
  }

  /**
   * SORT and SORT_RO with GET: for each element in turn, the value that each pattern names; empty
   * where there is none.
   */
  @SuppressWarnings("unchecked") // The array is only read.
  default List<Optional<V>> sortGet(K key, SortOptions options, K... patterns) {
    return await(awaitable().sortGet(key, options, patterns));
  }

  /**
   * SORT with STORE: replaces the target with a list of the elements or, given patterns, of what
   * {@link #sortGet} returns, with an empty string for a missing value. Returns the list's length.
   */
  @SuppressWarnings("unchecked") // The array is only read.
  default long sortStore(K target, K source, SortOptions options, K... patterns) {
    return await(awaitable().sortStore(target, source, options, patterns));
  }

  private AsyncSortCommands<K, V> awaitable() {
    return ((Commands<K, V>) this).awaitable;
  }
}
