package io.redoubt.client;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The asynchronous form of {@link SortedSetAlgebraCommands}, which documents each method. */
public sealed interface AsyncSortedSetAlgebraCommands<K, V> permits AsyncCommands {
  @SuppressWarnings("unchecked") // The array is only read.
  default CompletableFuture<List<V>> zinter(K... keys) {
    return zinter(CombineOptions.sum(), keys);
  }

  @SuppressWarnings("unchecked") // The array is only read.
  default CompletableFuture<List<V>> zinter(CombineOptions options, K... keys) {
    return combine("ZINTER", options, keys).send(sender().valueList);
  }

  @SuppressWarnings("unchecked") // The array is only read.
  default CompletableFuture<List<Scored<V>>> zinterWithScores(CombineOptions options, K... keys) {
    return combine("ZINTER", options, keys).sendWithScores();
  }

  @SuppressWarnings("unchecked") // The array is only read.
  default CompletableFuture<Long> zinterstore(K target, K... keys) {
    return zinterstore(target, CombineOptions.sum(), keys);
  }

  @SuppressWarnings("unchecked") // The array is only read.
  default CompletableFuture<Long> zinterstore(K target, CombineOptions options, K... keys) {
    return store("ZINTERSTORE", target, keys).words(options.words).send(Decoders::number);
  }

  @SuppressWarnings("unchecked") // The array is only read.
  default CompletableFuture<List<V>> zunion(K... keys) {
    return zunion(CombineOptions.sum(), keys);
  }

  @SuppressWarnings("unchecked") // The array is only read.
  default CompletableFuture<List<V>> zunion(CombineOptions options, K... keys) {
    return combine("ZUNION", options, keys).send(sender().valueList);
  }

  @SuppressWarnings("unchecked") // The array is only read.
  default CompletableFuture<List<Scored<V>>> zunionWithScores(CombineOptions options, K... keys) {
    return combine("ZUNION", options, keys).sendWithScores();
  }

  @SuppressWarnings("unchecked") // The array is only read.
  default CompletableFuture<Long> zunionstore(K target, K... keys) {
    return zunionstore(target, CombineOptions.sum(), keys);
  }

  @SuppressWarnings("unchecked") // The array is only read.
  default CompletableFuture<Long> zunionstore(K target, CombineOptions options, K... keys) {
    return store("ZUNIONSTORE", target, keys).words(options.words).send(Decoders::number);
  }

  @SuppressWarnings("unchecked") // The array is only read.
  default CompletableFuture<Long> zintercard(K... keys) {
    return zintercardUpTo(0, keys);
  }

  @SuppressWarnings("unchecked") // The array is only read.
  default CompletableFuture<Long> zintercardUpTo(long limit, K... keys) {
    return sender()
        .read("ZINTERCARD")
        .countedKeys(keys)
        .word("LIMIT")
        .number(limit)
        .send(Decoders::number);
  }

  @SuppressWarnings("unchecked") // The array is only read.
  default CompletableFuture<List<V>> zdiff(K... keys) {
    return sender().read("ZDIFF").countedKeys(keys).send(sender().valueList);
  }

  @SuppressWarnings("unchecked") // The array is only read.
  default CompletableFuture<List<Scored<V>>> zdiffWithScores(K... keys) {
    return sender().read("ZDIFF").countedKeys(keys).sendWithScores();
  }

  @SuppressWarnings("unchecked") // The array is only read.
  default CompletableFuture<Long> zdiffstore(K target, K... keys) {
    return store("ZDIFFSTORE", target, keys).send(Decoders::number);
  }

  private Draft<K, V> combine(String name, CombineOptions options, K[] keys) {
    return sender().read(name).countedKeys(keys).words(options.words);
  }

  private Draft<K, V> store(String name, K target, K[] keys) {
    return sender().write(name).key(target).countedKeys(keys);
  }

  private Sender<K, V> sender() {
    return ((AsyncCommands<K, V>) this).sender;
  }
}
