package io.redoubt.client;

import static io.redoubt.client.Commands.await;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;

/** Commands for keys of any type. Expiry is kept to the millisecond. */
public sealed interface KeyCommands<K, V> permits Commands {
  /** DEL: deletes the keys, and returns how many existed. */
  @SuppressWarnings("unchecked") // The array is only read.
  default long del(K... keys) {
    return await(awaitable().del(keys));
  }

  /** UNLINK: the same as {@link #del}. */
  @SuppressWarnings("unchecked") // The array is only read.
  default long unlink(K... keys) {
    return await(awaitable().unlink(keys));
  }

  /** EXISTS for one key. */
  default boolean exists(K key) {
    return await(awaitable().exists(key));
  }

  /** EXISTS: how many of the keys exist. One that is named twice counts twice. */
  @SuppressWarnings("unchecked") // The array is only read.
  default long countExisting(K... keys) {
    return await(awaitable().countExisting(keys));
  }

  /** TOUCH: marks the keys as used, and returns how many exist. */
  @SuppressWarnings("unchecked") // The array is only read.
  default long touch(K... keys) {
    return await(awaitable().touch(keys));
  }

  /** TYPE: such as {@code string}; empty if the key is missing. */
  default Optional<String> type(K key) {
    return await(awaitable().type(key));
  }

  /** RENAME: overwrites the new key, and keeps the expiry. A missing key is refused. */
  default void rename(K key, K newKey) {
    await(awaitable().rename(key, newKey));
  }

  /** RENAMENX: as {@link #rename}, but returns false if the new key exists. */
  default boolean renamenx(K key, K newKey) {
    return await(awaitable().renamenx(key, newKey));
  }

  /** COPY: returns false if the source is missing or the target exists. */
  default boolean copy(K source, K target) {
    return await(awaitable().copy(source, target));
  }

  /** COPY with options. Returns whether it copied. */
  default boolean copy(K source, K target, CopyOptions options) {
    return await(awaitable().copy(source, target, options));
  }

  /** MOVE to another database. Returns false if the key is missing here or exists there. */
  default boolean move(K key, int database) {
    return await(awaitable().move(key, database));
  }

  /**
   * EXPIRE and PEXPIRE. A lifetime that is not positive deletes the key. Returns false if the key
   * is missing or a condition fails.
   */
  default boolean expire(K key, Duration lifetime, ExpireCondition... conditions) {
    return await(awaitable().expire(key, lifetime, conditions));
  }

  /** EXPIREAT and PEXPIREAT: as {@link #expire}, by the cluster's wall clock. */
  default boolean expireAt(K key, Instant deadline, ExpireCondition... conditions) {
    return await(awaitable().expireAt(key, deadline, conditions));
  }

  /** PERSIST: removes the key's expiry, and tells whether it had one. */
  default boolean persist(K key) {
    return await(awaitable().persist(key));
  }

  /** TTL and PTTL: the time that the key has left. */
  default KeyExpiry<Duration> ttl(K key) {
    return await(awaitable().ttl(key));
  }

  /** EXPIRETIME and PEXPIRETIME: the instant at which the key expires. */
  default KeyExpiry<Instant> expireTime(K key) {
    return await(awaitable().expireTime(key));
  }

  /** DUMP: the key's value in the form that {@link #restore} takes. */
  default Optional<byte[]> dump(K key) {
    return await(awaitable().dump(key));
  }

  /** RESTORE: creates a key from a {@link #dump}. */
  default void restore(K key, byte[] dump, RestoreOptions options) {
    await(awaitable().restore(key, dump, options));
  }

  /** OBJECT ENCODING: how the value is stored, such as {@code int}; empty if the key is missing. */
  default Optional<String> objectEncoding(K key) {
    return await(awaitable().objectEncoding(key));
  }

  /** OBJECT REFCOUNT; empty if the key is missing. */
  default OptionalLong objectRefcount(K key) {
    return await(awaitable().objectRefcount(key));
  }

  /**
   * OBJECT IDLETIME: how long the key counts as unused; empty if it is missing. A cluster with an
   * LFU policy refuses it.
   */
  default Optional<Duration> objectIdletime(K key) {
    return await(awaitable().objectIdletime(key));
  }

  /** OBJECT FREQ: the key's access counter. It is refused unless the eviction policy is LFU. */
  default OptionalLong objectFreq(K key) {
    return await(awaitable().objectFreq(key));
  }

  /** MEMORY USAGE: about how many bytes the key and its value take, if the key exists. */
  default OptionalLong memoryUsage(K key) {
    return await(awaitable().memoryUsage(key));
  }

  /**
   * MEMORY USAGE with SAMPLES: the estimate may rest on so many elements, or on all if that is 0.
   */
  default OptionalLong memoryUsage(K key, long samples) {
    return await(awaitable().memoryUsage(key, samples));
  }

  private AsyncKeyCommands<K, V> awaitable() {
    return ((Commands<K, V>) this).awaitable;
  }
}
