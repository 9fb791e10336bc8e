package io.redoubt.client;

import io.redoubt.proto.wire.Reply;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** The asynchronous form of {@link HashCommands}, which documents each method. */
public sealed interface AsyncHashCommands<K, V> permits AsyncCommands {
  default CompletableFuture<Boolean> hset(K key, K field, V value) {
    return sender().write("HSET").key(key).field(field).value(value).send(Decoders::isOne);
  }

  default CompletableFuture<Long> hset(K key, Map<K, V> values) {
    Draft<K, V> draft = sender().write("HSET").key(key);
    values.forEach((field, value) -> draft.field(field).value(value));
    return draft.send(Decoders::number);
  }

  default CompletableFuture<Boolean> hsetnx(K key, K field, V value) {
    return sender().write("HSETNX").key(key).field(field).value(value).send(Decoders::isOne);
  }

  default CompletableFuture<Optional<V>> hget(K key, K field) {
    return sender().read("HGET").key(key).field(field).send(sender().optionalValue);
  }

  @SuppressWarnings("unchecked") // The array is only read.
  default CompletableFuture<List<Optional<V>>> hmget(K key, K... fields) {
    return sender()
        .read("HMGET")
        .key(key)
        .fields(fields)
        .send(Decoders.list(sender().optionalValue));
  }

  default CompletableFuture<Map<K, V>> hgetall(K key) {
    return sender().read("HGETALL").key(key).send(entries().andThen(Lookups::map));
  }

  default CompletableFuture<List<K>> hkeys(K key) {
    return sender().read("HKEYS").key(key).send(Decoders.list(sender().key));
  }

  default CompletableFuture<List<V>> hvals(K key) {
    return sender().read("HVALS").key(key).send(sender().valueList);
  }

  @SuppressWarnings("unchecked") // The array is only read.
  default CompletableFuture<Long> hdel(K key, K... fields) {
    return sender().write("HDEL").key(key).fields(fields).send(Decoders::number);
  }

  default CompletableFuture<Boolean> hexists(K key, K field) {
    return sender().read("HEXISTS").key(key).field(field).send(Decoders::isOne);
  }

  default CompletableFuture<Long> hlen(K key) {
    return sender().read("HLEN").key(key).send(Decoders::number);
  }

  default CompletableFuture<Long> hstrlen(K key, K field) {
    return sender().read("HSTRLEN").key(key).field(field).send(Decoders::number);
  }

  default CompletableFuture<Long> hincrby(K key, K field, long amount) {
    return sender().write("HINCRBY").key(key).field(field).number(amount).send(Decoders::number);
  }

  default CompletableFuture<Double> hincrbyfloat(K key, K field, double amount) {
    return sender().write("HINCRBYFLOAT").key(key).field(field).real(amount).send(Decoders::real);
  }

  default CompletableFuture<Optional<K>> hrandfield(K key) {
    return sender().read("HRANDFIELD").key(key).send(Decoders.optional(sender().key));
  }

  default CompletableFuture<List<K>> hrandfield(K key, long count) {
    return sender().read("HRANDFIELD").key(key).number(count).send(Decoders.list(sender().key));
  }

  default CompletableFuture<List<Map.Entry<K, V>>> hrandfieldWithValues(K key, long count) {
    return sender().read("HRANDFIELD").key(key).number(count).word("WITHVALUES").send(entries());
  }

  default CompletableFuture<ScanPage<Map.Entry<K, V>>> hscan(
      K key, String cursor, ScanOptions options) {
    return options
        .appendTo(sender().read("HSCAN").key(key).word(cursor))
        .send(ScanPage.decoder(entries()));
  }

  private Function<Reply, List<Map.Entry<K, V>>> entries() {
    return Decoders.pairs(
        (field, value) -> Map.entry(sender().key.apply(field), sender().value.apply(value)));
  }

  private Sender<K, V> sender() {
    return ((AsyncCommands<K, V>) this).sender;
  }
}
