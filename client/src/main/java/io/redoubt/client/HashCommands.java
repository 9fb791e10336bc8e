package io.redoubt.client;

import static io.redoubt.client.Commands.await;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Hashes. Fields are encoded as keys are, and a missing key counts as an empty hash. */
public sealed interface HashCommands<K, V> permits Commands {
  /** HSET: stores the field's value, and tells whether the field is new. */
  default boolean hset(K key, K field, V value) {
    return await(awaitable().hset(key, field, value));
  }

  /** HSET and HMSET: stores all values at one instant, and returns how many fields are new. */
  default long hset(K key, Map<K, V> values) {
    return await(awaitable().hset(key, values));
  }

  /** HSETNX: stores the value only if the field does not exist, and tells whether it did so. */
  default boolean hsetnx(K key, K field, V value) {
    return await(awaitable().hsetnx(key, field, value));
  }

  /** HGET: the field's value, if it exists. */
  default Optional<V> hget(K key, K field) {
    return await(awaitable().hget(key, field));
  }

  /** HMGET: each field's value, in order; empty where a field is missing. */
  @SuppressWarnings("unchecked") // The array is only read.
  default List<Optional<V>> hmget(K key, K... fields) {
    return await(awaitable().hmget(key, fields));
  }

  /** HGETALL: the whole hash, in one reply. The map looks up byte arrays by their content. */
  default Map<K, V> hgetall(K key) {
    return await(awaitable().hgetall(key));
  }

  /** HKEYS: all fields. */
  default List<K> hkeys(K key) {
    return await(awaitable().hkeys(key));
  }

  /** HVALS: all values. */
  default List<V> hvals(K key) {
    return await(awaitable().hvals(key));
  }

  /** HDEL: removes the fields, and returns how many of them existed. */
  @SuppressWarnings("unchecked") // The array is only read.
  default long hdel(K key, K... fields) {
    return await(awaitable().hdel(key, fields));
  }

  /** HEXISTS: whether the field exists. */
  default boolean hexists(K key, K field) {
    return await(awaitable().hexists(key, field));
  }

  /** HLEN: how many fields the hash has. */
  default long hlen(K key) {
    return await(awaitable().hlen(key));
  }

  /** HSTRLEN: the bytes in the field's value, or 0 if the field is missing. */
  default long hstrlen(K key, K field) {
    return await(awaitable().hstrlen(key, field));
  }

  /** HINCRBY: adds, and returns the sum. A missing field counts as 0, and overflow is refused. */
  default long hincrby(K key, K field, long amount) {
    return await(awaitable().hincrby(key, field, amount));
  }

  /** HINCRBYFLOAT: adds to a decimal number, and returns the sum. */
  default double hincrbyfloat(K key, K field, double amount) {
    return await(awaitable().hincrbyfloat(key, field, amount));
  }

  /** HRANDFIELD: a random field, if there is any. */
  default Optional<K> hrandfield(K key) {
    return await(awaitable().hrandfield(key));
  }

  /**
   * HRANDFIELD with a count: up to so many different fields. A negative count asks for exactly
   * {@code -count}, which may repeat.
   */
  default List<K> hrandfield(K key, long count) {
    return await(awaitable().hrandfield(key, count));
  }

  /** HRANDFIELD with a count and WITHVALUES: the fields with their values. */
  default List<Map.Entry<K, V>> hrandfieldWithValues(K key, long count) {
    return await(awaitable().hrandfieldWithValues(key, count));
  }

  /** HSCAN: one step, from {@link ScanPage#START} or the cursor of the step before. */
  default ScanPage<Map.Entry<K, V>> hscan(K key, String cursor, ScanOptions options) {
    return await(awaitable().hscan(key, cursor, options));
  }

  /**
   * HSCAN from start to end, fetching as the iteration goes. A field that exists throughout is
   * returned, perhaps more than once.
   */
  default Iterable<Map.Entry<K, V>> hscan(K key, ScanOptions options) {
    return () -> new ScanIterator<>(cursor -> hscan(key, cursor, options));
  }

  private AsyncHashCommands<K, V> awaitable() {
    return ((Commands<K, V>) this).awaitable;
  }
}
