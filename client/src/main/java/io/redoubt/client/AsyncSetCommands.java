package io.redoubt.client;

import io.redoubt.proto.wire.Reply;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** The asynchronous form of {@link SetCommands}, which documents each method. */
public sealed interface AsyncSetCommands<K, V> permits AsyncCommands {
  @SuppressWarnings("unchecked") // The array is only read.
  default CompletableFuture<Long> sadd(K key, V... members) {
    return sender().write("SADD").key(key).values(members).send(Decoders::number);
  }

  @SuppressWarnings("unchecked") // The array is only read.
  default CompletableFuture<Long> srem(K key, V... members) {
    return sender().write("SREM").key(key).values(members).send(Decoders::number);
  }

  default CompletableFuture<Boolean> smove(K source, K target, V member) {
    return sender().write("SMOVE").key(source).key(target).value(member).send(Decoders::isOne);
  }

  default CompletableFuture<Long> scard(K key) {
    return sender().read("SCARD").key(key).send(Decoders::number);
  }

  default CompletableFuture<Boolean> sismember(K key, V member) {
    return sender().read("SISMEMBER").key(key).value(member).send(Decoders::isOne);
  }

  @SuppressWarnings("unchecked") // The array is only read.
  default CompletableFuture<List<Boolean>> smismember(K key, V... members) {
    return sender()
        .read("SMISMEMBER")
        .key(key)
        .values(members)
        .send(Decoders.list(Decoders::isOne));
  }

  default CompletableFuture<Set<V>> smembers(K key) {
    return sender().read("SMEMBERS").key(key).send(members());
  }

  default CompletableFuture<Optional<V>> spop(K key) {
    return sender().write("SPOP").key(key).send(sender().optionalValue);
  }

  default CompletableFuture<Set<V>> spop(K key, long count) {
    return sender().write("SPOP").key(key).number(count).send(members());
  }

  default CompletableFuture<Optional<V>> srandmember(K key) {
    return sender().read("SRANDMEMBER").key(key).send(sender().optionalValue);
  }

  default CompletableFuture<List<V>> srandmember(K key, long count) {
    return sender().read("SRANDMEMBER").key(key).number(count).send(sender().valueList);
  }

  @SuppressWarnings("unchecked") // The array is only read.
  default CompletableFuture<Set<V>> sinter(K... keys) {
    return sender().read("SINTER").keys(keys).send(members());
  }

  @SuppressWarnings("unchecked") // The array is only read.
  default CompletableFuture<Long> sinterstore(K target, K... keys) {
    return sender().write("SINTERSTORE").key(target).keys(keys).send(Decoders::number);
  }

  @SuppressWarnings("unchecked") // The array is only read.
  default CompletableFuture<Set<V>> sunion(K... keys) {
    return sender().read("SUNION").keys(keys).send(members());
  }

  @SuppressWarnings("unchecked") // The array is only read.
  default CompletableFuture<Long> sunionstore(K target, K... keys) {
    return sender().write("SUNIONSTORE").key(target).keys(keys).send(Decoders::number);
  }

  @SuppressWarnings("unchecked") // The array is only read.
  default CompletableFuture<Set<V>> sdiff(K... keys) {
    return sender().read("SDIFF").keys(keys).send(members());
  }

  @SuppressWarnings("unchecked") // The array is only read.
  default CompletableFuture<Long> sdiffstore(K target, K... keys) {
    return sender().write("SDIFFSTORE").key(target).keys(keys).send(Decoders::number);
  }

  @SuppressWarnings("unchecked") // The array is only read.
  default CompletableFuture<Long> sintercard(K... keys) {
    return sintercardUpTo(0, keys);
  }

  @SuppressWarnings("unchecked") // The array is only read.
  default CompletableFuture<Long> sintercardUpTo(long limit, K... keys) {
    return sender()
        .read("SINTERCARD")
        .countedKeys(keys)
        .word("LIMIT")
        .number(limit)
        .send(Decoders::number);
  }

  default CompletableFuture<ScanPage<V>> sscan(K key, String cursor, ScanOptions options) {
    return options
        .appendTo(sender().read("SSCAN").key(key).word(cursor))
        .send(ScanPage.decoder(sender().valueList));
  }

  private Function<Reply, Set<V>> members() {
    return sender().valueList.andThen(Lookups::set);
  }

  private Sender<K, V> sender() {
    return ((AsyncCommands<K, V>) this).sender;
  }
}
