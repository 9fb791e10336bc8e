package io.redoubt.client;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The asynchronous form of {@link SortedSetRangeCommands}, which documents each method. */
public sealed interface AsyncSortedSetRangeCommands<K, V> permits AsyncCommands {
  default CompletableFuture<List<V>> zrange(K key, long first, long last) {
    return range(key).number(first).number(last).send(sender().valueList);
  }

  default CompletableFuture<List<V>> zrange(K key, ScoreRange scores) {
    return zrange(key, scores, RangeOptions.ascending());
  }

  default CompletableFuture<List<V>> zrange(K key, ScoreRange scores, RangeOptions options) {
    return options.select(range(key), scores).send(sender().valueList);
  }

  default CompletableFuture<List<V>> zrange(K key, LexRange<V> members) {
    return zrange(key, members, RangeOptions.ascending());
  }

  default CompletableFuture<List<V>> zrange(K key, LexRange<V> members, RangeOptions options) {
    return options.select(range(key), members).send(sender().valueList);
  }

  default CompletableFuture<List<Scored<V>>> zrangeWithScores(K key, long first, long last) {
    return range(key).number(first).number(last).sendWithScores();
  }

  default CompletableFuture<List<Scored<V>>> zrangeWithScores(K key, ScoreRange scores) {
    return zrangeWithScores(key, scores, RangeOptions.ascending());
  }

  default CompletableFuture<List<Scored<V>>> zrangeWithScores(
      K key, ScoreRange scores, RangeOptions options) {
    return options.select(range(key), scores).sendWithScores();
  }

  default CompletableFuture<List<V>> zrevrange(K key, long first, long last) {
    return range(key).number(first).number(last).word("REV").send(sender().valueList);
  }

  default CompletableFuture<List<Scored<V>>> zrevrangeWithScores(K key, long first, long last) {
    return range(key).number(first).number(last).word("REV").sendWithScores();
  }

  default CompletableFuture<Long> zrangestore(K target, K source, long first, long last) {
    return store(target, source).number(first).number(last).send(Decoders::number);
  }

  default CompletableFuture<Long> zrangestore(
      K target, K source, ScoreRange scores, RangeOptions options) {
    return options.select(store(target, source), scores).send(Decoders::number);
  }

  default CompletableFuture<Long> zrangestore(
      K target, K source, LexRange<V> members, RangeOptions options) {
    return options.select(store(target, source), members).send(Decoders::number);
  }

  default CompletableFuture<Long> zrevrangestore(K target, K source, long first, long last) {
    return store(target, source).number(first).number(last).word("REV").send(Decoders::number);
  }

  default CompletableFuture<Long> zcount(K key, ScoreRange scores) {
    return scores.appendTo(sender().read("ZCOUNT").key(key)).send(Decoders::number);
  }

  default CompletableFuture<Long> zlexcount(K key, LexRange<V> members) {
    return members.appendTo(sender().read("ZLEXCOUNT").key(key)).send(Decoders::number);
  }

  default CompletableFuture<Long> zremrangebyrank(K key, long first, long last) {
    return sender()
        .write("ZREMRANGEBYRANK")
        .key(key)
        .number(first)
        .number(last)
        .send(Decoders::number);
  }

  default CompletableFuture<Long> zremrangebyscore(K key, ScoreRange scores) {
    return scores.appendTo(sender().write("ZREMRANGEBYSCORE").key(key)).send(Decoders::number);
  }

  default CompletableFuture<Long> zremrangebylex(K key, LexRange<V> members) {
    return members.appendTo(sender().write("ZREMRANGEBYLEX").key(key)).send(Decoders::number);
  }

  private Draft<K, V> range(K key) {
    return sender().read("ZRANGE").key(key);
  }

  private Draft<K, V> store(K target, K source) {
    return sender().write("ZRANGESTORE").key(target).key(source);
  }

  private Sender<K, V> sender() {
    return ((AsyncCommands<K, V>) this).sender;
  }
}
