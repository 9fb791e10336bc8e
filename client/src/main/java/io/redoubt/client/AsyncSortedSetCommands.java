package io.redoubt.client;

import io.redoubt.proto.wire.Reply;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** The asynchronous form of {@link SortedSetCommands}, which documents each method. */
public sealed interface AsyncSortedSetCommands<K, V> permits AsyncCommands {
  default CompletableFuture<Boolean> zadd(K key, double score, V member) {
    return zadd(key, score, member, ZaddOptions.always());
  }

  default CompletableFuture<Boolean> zadd(K key, double score, V member, ZaddOptions options) {
    return add(key, options).real(score).value(member).send(Decoders::isOne);
  }

  default CompletableFuture<Long> zadd(K key, Collection<Scored<V>> members) {
    return zadd(key, members, ZaddOptions.always());
  }

  default CompletableFuture<Long> zadd(K key, Collection<Scored<V>> members, ZaddOptions options) {
    Draft<K, V> draft = add(key, options);
    members.forEach(scored -> draft.real(scored.score()).value(scored.member()));
    return draft.send(Decoders::number);
  }

  default CompletableFuture<OptionalDouble> zaddIncr(
      K key, double amount, V member, ZaddOptions options) {
    return add(key, options).word("INCR").real(amount).value(member).send(Decoders::optionalReal);
  }

  default CompletableFuture<Double> zincrby(K key, double amount, V member) {
    return sender().write("ZINCRBY").key(key).real(amount).value(member).send(Decoders::real);
  }

  @SuppressWarnings("unchecked") // The array is only read.
  default CompletableFuture<Long> zrem(K key, V... members) {
    return sender().write("ZREM").key(key).values(members).send(Decoders::number);
  }

  default CompletableFuture<Long> zcard(K key) {
    return sender().read("ZCARD").key(key).send(Decoders::number);
  }

  default CompletableFuture<OptionalDouble> zscore(K key, V member) {
    return sender().read("ZSCORE").key(key).value(member).send(Decoders::optionalReal);
  }

  @SuppressWarnings("unchecked") // The array is only read.
  default CompletableFuture<List<OptionalDouble>> zmscore(K key, V... members) {
    return sender()
        .read("ZMSCORE")
        .key(key)
        .values(members)
        .send(Decoders.list(Decoders::optionalReal));
  }

  default CompletableFuture<OptionalLong> zrank(K key, V member) {
    return sender().read("ZRANK").key(key).value(member).send(Decoders::optionalNumber);
  }

  default CompletableFuture<Optional<Ranked>> zrankWithScore(K key, V member) {
    return ranked("ZRANK", key, member);
  }

  default CompletableFuture<OptionalLong> zrevrank(K key, V member) {
    return sender().read("ZREVRANK").key(key).value(member).send(Decoders::optionalNumber);
  }

  default CompletableFuture<Optional<Ranked>> zrevrankWithScore(K key, V member) {
    return ranked("ZREVRANK", key, member);
  }

  default CompletableFuture<Optional<Scored<V>>> zpopmin(K key) {
    return sender().write("ZPOPMIN").key(key).send(Decoders.first(sender().scoredList));
  }

  default CompletableFuture<List<Scored<V>>> zpopmin(K key, long count) {
    return sender().write("ZPOPMIN").key(key).number(count).send(sender().scoredList);
  }

  @SuppressWarnings("unchecked") // The array is only read.
  default CompletableFuture<Optional<Popped<K, Scored<V>>>> zmpopMin(long count, K... keys) {
    return popFirst(keys, "MIN", count);
  }

  default CompletableFuture<Optional<Scored<V>>> zpopmax(K key) {
    return sender().write("ZPOPMAX").key(key).send(Decoders.first(sender().scoredList));
  }

  default CompletableFuture<List<Scored<V>>> zpopmax(K key, long count) {
    return sender().write("ZPOPMAX").key(key).number(count).send(sender().scoredList);
  }

  @SuppressWarnings("unchecked") // The array is only read.
  default CompletableFuture<Optional<Popped<K, Scored<V>>>> zmpopMax(long count, K... keys) {
    return popFirst(keys, "MAX", count);
  }

  default CompletableFuture<Optional<V>> zrandmember(K key) {
    return sender().read("ZRANDMEMBER").key(key).send(sender().optionalValue);
  }

  default CompletableFuture<List<V>> zrandmember(K key, long count) {
    return sender().read("ZRANDMEMBER").key(key).number(count).send(sender().valueList);
  }

  default CompletableFuture<List<Scored<V>>> zrandmemberWithScores(K key, long count) {
    return sender().read("ZRANDMEMBER").key(key).number(count).sendWithScores();
  }

  default CompletableFuture<ScanPage<Scored<V>>> zscan(K key, String cursor, ScanOptions options) {
    return options
        .appendTo(sender().read("ZSCAN").key(key).word(cursor))
        .send(ScanPage.decoder(sender().scoredList));
  }

  private Draft<K, V> add(K key, ZaddOptions options) {
    return sender().write("ZADD").key(key).words(options.words);
  }

  private CompletableFuture<Optional<Ranked>> ranked(String name, K key, V member) {
    return sender()
        .read(name)
        .key(key)
        .value(member)
        .word("WITHSCORE")
        .send(Decoders.optional(Ranked::decode));
  }

  private CompletableFuture<Optional<Popped<K, Scored<V>>>> popFirst(
      K[] keys, String end, long count) {
    // Unlike other replies with scores, this one has each pair in an array of its own.
    Function<Reply, Scored<V>> pair = sender().scoredList.andThen(only -> only.get(0));
    return sender()
        .write("ZMPOP")
        .countedKeys(keys)
        .word(end)
        .word("COUNT")
        .number(count)
        .send(Popped.decoder(sender().key, pair));
  }

  private Sender<K, V> sender() {
    return ((AsyncCommands<K, V>) this).sender;
  }
}
