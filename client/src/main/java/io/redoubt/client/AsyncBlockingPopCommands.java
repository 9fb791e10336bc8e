package io.redoubt.client;

import io.redoubt.proto.wire.Reply;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * The asynchronous form of {@link BlockingPopCommands}, which documents each method.
 *
 * <p>These calls hold no thread, do not count as commands in flight, and are in no order with other
 * commands. {@code cancel} ends the wait, and returns when the group has answered: with false if an
 * element came first, which the future then holds. {@code orTimeout} and {@code completeOnTimeout}
 * give way to such an element too. A future derived from one of these has no say over the wait.
 */
public sealed interface AsyncBlockingPopCommands<K, V> permits AsyncCommands {
  @SuppressWarnings("unchecked") // The array is only read.
  default CompletableFuture<Optional<Taken<K, V>>> blpop(Duration timeout, K... keys) {
    return pop("BLPOP", timeout, keys, parts -> sender().value.apply(parts.get(1)));
  }

  @SuppressWarnings("unchecked") // The array is only read.
  default CompletableFuture<Optional<Taken<K, V>>> brpop(Duration timeout, K... keys) {
    return pop("BRPOP", timeout, keys, parts -> sender().value.apply(parts.get(1)));
  }

  @SuppressWarnings("unchecked") // The array is only read.
  default CompletableFuture<Optional<Popped<K, V>>> blmpop(
      Duration timeout, ListEnd end, long count, K... keys) {
    return popSome("BLMPOP", timeout, keys, end.name(), count, sender().value);
  }

  default CompletableFuture<Optional<V>> blmove(
      Duration timeout, K source, K target, ListEnd from, ListEnd to) {
    return sender()
        .write("BLMOVE")
        .key(source)
        .key(target)
        .word(from.name())
        .word(to.name())
        .timeout(timeout)
        .send(sender().optionalValue);
  }

  @SuppressWarnings("unchecked") // The array is only read.
  default CompletableFuture<Optional<Taken<K, Scored<V>>>> bzpopmin(Duration timeout, K... keys) {
    return pop("BZPOPMIN", timeout, keys, this::scored);
  }

  @SuppressWarnings("unchecked") // The array is only read.
  default CompletableFuture<Optional<Taken<K, Scored<V>>>> bzpopmax(Duration timeout, K... keys) {
    return pop("BZPOPMAX", timeout, keys, this::scored);
  }

  @SuppressWarnings("unchecked") // The array is only read.
  default CompletableFuture<Optional<Popped<K, Scored<V>>>> bzmpopMin(
      Duration timeout, long count, K... keys) {
    return popSome("BZMPOP", timeout, keys, "MIN", count, pair -> scored(Decoders.items(pair)));
  }

  @SuppressWarnings("unchecked") // The array is only read.
  default CompletableFuture<Optional<Popped<K, Scored<V>>>> bzmpopMax(
      Duration timeout, long count, K... keys) {
    return popSome("BZMPOP", timeout, keys, "MAX", count, pair -> scored(Decoders.items(pair)));
  }

  private <T> CompletableFuture<Optional<Taken<K, T>>> pop(
      String name, Duration timeout, K[] keys, Function<List<Reply>, T> item) {
    Function<List<Reply>, Taken<K, T>> taken =
        parts -> new Taken<>(sender().key.apply(parts.get(0)), item.apply(parts));
    return sender()
        .write(name)
        .keys(keys)
        .timeout(timeout)
        .send(Decoders.optional(taken.compose(Decoders::items)));
  }

  private <T> CompletableFuture<Optional<Popped<K, T>>> popSome(
      String name, Duration timeout, K[] keys, String end, long count, Function<Reply, T> item) {
    return sender()
        .write(name)
        .timeout(timeout)
        .countedKeys(keys)
        .word(end)
        .word("COUNT")
        .number(count)
        .send(Popped.decoder(sender().key, item));
  }

  /** From a reply that ends with a member and its score. */
  private Scored<V> scored(List<Reply> parts) {
    int last = parts.size() - 1;
    return new Scored<>(sender().value.apply(parts.get(last - 1)), Decoders.real(parts.get(last)));
  }

  private Sender<K, V> sender() {
    return ((AsyncCommands<K, V>) this).sender;
  }
}
