package io.redoubt.client;

import static io.redoubt.client.Commands.await;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Strings and counters. Lengths and offsets count bytes. */
public sealed interface StringCommands<K, V> permits Commands {
  /** GET: the key's value, if it exists. */
  default Optional<V> get(K key) {
    return await(awaitable().get(key));
  }

  /** SET: stores the value, whatever the key held, and removes its expiry. */
  default void set(K key, V value) {
    await(awaitable().set(key, value));
  }

  /** SET with options. Returns false if their condition prevented it. */
  default boolean set(K key, V value, SetOptions options) {
    return await(awaitable().set(key, value, options));
  }

  /** SET with GET: returns the old value, whether or not the condition let it be replaced. */
  default Optional<V> setGet(K key, V value, SetOptions options) {
    return await(awaitable().setGet(key, value, options));
  }

  /** SETNX: stores the value only if the key does not exist, and tells whether it did so. */
  default boolean setnx(K key, V value) {
    return await(awaitable().setnx(key, value));
  }

  /** SETEX and PSETEX: stores a value that expires. */
  default void setex(K key, Duration lifetime, V value) {
    await(awaitable().setex(key, lifetime, value));
  }

  /** GETSET: stores the value, and returns the old one. */
  default Optional<V> getset(K key, V value) {
    return await(awaitable().getset(key, value));
  }

  /** GETDEL: deletes the key, and returns its value. */
  default Optional<V> getdel(K key) {
    return await(awaitable().getdel(key));
  }

  /** GETEX: changes the key's expiry, and returns its value. */
  default Optional<V> getex(K key, Expiry expiry) {
    return await(awaitable().getex(key, expiry));
  }

  /** MGET: each key's value, in order; empty where a key is missing or holds no string. */
  @SuppressWarnings("unchecked") // The array is only read.
  default List<Optional<V>> mget(K... keys) {
    return await(awaitable().mget(keys));
  }

  /** MSET: stores all values at one instant. */
  default void mset(Map<K, V> values) {
    await(awaitable().mset(values));
  }

  /** MSETNX: stores all values, or returns false and stores none if any key exists. */
  default boolean msetnx(Map<K, V> values) {
    return await(awaitable().msetnx(values));
  }

  /** APPEND: adds to the end of the string, and returns its new length. */
  default long append(K key, V suffix) {
    return await(awaitable().append(key, suffix));
  }

  /** STRLEN: the string's length, or 0 if the key is missing. */
  default long strlen(K key) {
    return await(awaitable().strlen(key));
  }

  /** GETRANGE and SUBSTR: both ends are included, and a negative one counts from the end. */
  default V getrange(K key, long first, long last) {
    return await(awaitable().getrange(key, first, last));
  }

  /** SETRANGE: overwrites from the offset, padding with zero bytes, and returns the new length. */
  default long setrange(K key, long offset, V part) {
    return await(awaitable().setrange(key, offset, part));
  }

  /** INCR: adds 1, and returns the sum. A missing key counts as 0, and overflow is refused. */
  default long incr(K key) {
    return await(awaitable().incr(key));
  }

  /** INCRBY: as {@link #incr}, by any amount. */
  default long incrby(K key, long amount) {
    return await(awaitable().incrby(key, amount));
  }

  /** DECR: as {@link #incr}, but subtracts 1. */
  default long decr(K key) {
    return await(awaitable().decr(key));
  }

  /** DECRBY: as {@link #incr}, but subtracts the amount. */
  default long decrby(K key, long amount) {
    return await(awaitable().decrby(key, amount));
  }

  /** INCRBYFLOAT: adds to a decimal number, and returns the sum. */
  default double incrbyfloat(K key, double amount) {
    return await(awaitable().incrbyfloat(key, amount));
  }

  /** LCS: the longest common subsequence of two keys' strings. */
  default V lcs(K first, K second) {
    return await(awaitable().lcs(first, second));
  }

  /** LCS with LEN: only its length. */
  default long lcsLength(K first, K second) {
    return await(awaitable().lcsLength(first, second));
  }

  /** LCS with IDX: where its runs of at least {@code minLength} bytes are. */
  default LcsMatches lcsMatches(K first, K second, long minLength) {
    return await(awaitable().lcsMatches(first, second, minLength));
  }

  private AsyncStringCommands<K, V> awaitable() {
    return ((Commands<K, V>) this).awaitable;
  }
}
