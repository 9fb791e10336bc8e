package io.redoubt.client;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The asynchronous form of {@link StringCommands}, which documents each method. */
public sealed interface AsyncStringCommands<K, V> permits AsyncCommands {
  default CompletableFuture<Optional<V>> get(K key) {
    return sender().read("GET").key(key).send(sender().optionalValue);
  }

  default CompletableFuture<Void> set(K key, V value) {
    return sender().write("SET").key(key).value(value).send();
  }

  default CompletableFuture<Boolean> set(K key, V value, SetOptions options) {
    return setWith(key, value, options).send(Decoders::isPresent);
  }

  default CompletableFuture<Optional<V>> setGet(K key, V value, SetOptions options) {
    return setWith(key, value, options).word("GET").send(sender().optionalValue);
  }

  default CompletableFuture<Boolean> setnx(K key, V value) {
    return sender().write("SETNX").key(key).value(value).send(Decoders::isOne);
  }

  default CompletableFuture<Void> setex(K key, Duration lifetime, V value) {
    return sender().write("PSETEX").key(key).number(Expiry.millis(lifetime)).value(value).send();
  }

  default CompletableFuture<Optional<V>> getset(K key, V value) {
    return sender().write("GETSET").key(key).value(value).send(sender().optionalValue);
  }

  default CompletableFuture<Optional<V>> getdel(K key) {
    return sender().write("GETDEL").key(key).send(sender().optionalValue);
  }

  default CompletableFuture<Optional<V>> getex(K key, Expiry expiry) {
    return sender().write("GETEX").key(key).words(expiry.words).send(sender().optionalValue);
  }

  @SuppressWarnings("unchecked") // The array is only read.
  default CompletableFuture<List<Optional<V>>> mget(K... keys) {
    return sender().read("MGET").keys(keys).send(Decoders.list(sender().optionalValue));
  }

  default CompletableFuture<Void> mset(Map<K, V> values) {
    return sender().write("MSET").pairs(values).send();
  }

  default CompletableFuture<Boolean> msetnx(Map<K, V> values) {
    return sender().write("MSETNX").pairs(values).send(Decoders::isOne);
  }

  default CompletableFuture<Long> append(K key, V suffix) {
    return sender().write("APPEND").key(key).value(suffix).send(Decoders::number);
  }

  default CompletableFuture<Long> strlen(K key) {
    return sender().read("STRLEN").key(key).send(Decoders::number);
  }

  default CompletableFuture<V> getrange(K key, long first, long last) {
    return sender().read("GETRANGE").key(key).number(first).number(last).send(sender().value);
  }

  default CompletableFuture<Long> setrange(K key, long offset, V part) {
    return sender().write("SETRANGE").key(key).number(offset).value(part).send(Decoders::number);
  }

  default CompletableFuture<Long> incr(K key) {
    return sender().write("INCR").key(key).send(Decoders::number);
  }

  default CompletableFuture<Long> incrby(K key, long amount) {
    return sender().write("INCRBY").key(key).number(amount).send(Decoders::number);
  }

  default CompletableFuture<Long> decr(K key) {
    return sender().write("DECR").key(key).send(Decoders::number);
  }

  default CompletableFuture<Long> decrby(K key, long amount) {
    return sender().write("DECRBY").key(key).number(amount).send(Decoders::number);
  }

  default CompletableFuture<Double> incrbyfloat(K key, double amount) {
    return sender().write("INCRBYFLOAT").key(key).real(amount).send(Decoders::real);
  }

  default CompletableFuture<V> lcs(K first, K second) {
    return compare(first, second).send(sender().value);
  }

  default CompletableFuture<Long> lcsLength(K first, K second) {
    return compare(first, second).word("LEN").send(Decoders::number);
  }

  default CompletableFuture<LcsMatches> lcsMatches(K first, K second, long minLength) {
    return compare(first, second)
        .word("IDX")
        .word("MINMATCHLEN")
        .number(minLength)
        .send(LcsMatches::decode);
  }

  private Draft<K, V> setWith(K key, V value, SetOptions options) {
    return sender()
        .write("SET")
        .key(key)
        .value(value)
        .words(options.condition)
        .words(options.expiry);
  }

  private Draft<K, V> compare(K first, K second) {
    return sender().read("LCS").key(first).key(second);
  }

  private Sender<K, V> sender() {
    return ((AsyncCommands<K, V>) this).sender;
  }
}
