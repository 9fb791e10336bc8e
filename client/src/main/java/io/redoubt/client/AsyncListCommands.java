package io.redoubt.client;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;

/** The asynchronous form of {@link ListCommands}, which documents each method. */
public sealed interface AsyncListCommands<K, V> permits AsyncCommands {
  @SuppressWarnings("unchecked") // The array is only read.
  default CompletableFuture<Long> lpush(K key, V... elements) {
    return sender().write("LPUSH").key(key).values(elements).send(Decoders::number);
  }

  @SuppressWarnings("unchecked") // The array is only read.
  default CompletableFuture<Long> rpush(K key, V... elements) {
    return sender().write("RPUSH").key(key).values(elements).send(Decoders::number);
  }

  @SuppressWarnings("unchecked") // The array is only read.
  default CompletableFuture<Long> lpushx(K key, V... elements) {
    return sender().write("LPUSHX").key(key).values(elements).send(Decoders::number);
  }

  @SuppressWarnings("unchecked") // The array is only read.
  default CompletableFuture<Long> rpushx(K key, V... elements) {
    return sender().write("RPUSHX").key(key).values(elements).send(Decoders::number);
  }

  default CompletableFuture<Optional<V>> lpop(K key) {
    return sender().write("LPOP").key(key).send(sender().optionalValue);
  }

  default CompletableFuture<List<V>> lpop(K key, long count) {
    return pop("LPOP", key, count);
  }

  default CompletableFuture<Optional<V>> rpop(K key) {
    return sender().write("RPOP").key(key).send(sender().optionalValue);
  }

  default CompletableFuture<List<V>> rpop(K key, long count) {
    return pop("RPOP", key, count);
  }

  @SuppressWarnings("unchecked") // The array is only read.
  default CompletableFuture<Optional<Popped<K, V>>> lmpop(ListEnd end, long count, K... keys) {
    return sender()
        .write("LMPOP")
        .countedKeys(keys)
        .word(end.name())
        .word("COUNT")
        .number(count)
        .send(Popped.decoder(sender().key, sender().value));
  }

  default CompletableFuture<Optional<V>> lmove(K source, K target, ListEnd from, ListEnd to) {
    return sender()
        .write("LMOVE")
        .key(source)
        .key(target)
        .word(from.name())
        .word(to.name())
        .send(sender().optionalValue);
  }

  default CompletableFuture<Long> llen(K key) {
    return sender().read("LLEN").key(key).send(Decoders::number);
  }

  default CompletableFuture<Optional<V>> lindex(K key, long index) {
    return sender().read("LINDEX").key(key).number(index).send(sender().optionalValue);
  }

  default CompletableFuture<List<V>> lrange(K key, long first, long last) {
    return sender().read("LRANGE").key(key).number(first).number(last).send(sender().valueList);
  }

  default CompletableFuture<OptionalLong> lpos(K key, V element) {
    return lpos(key, element, LposOptions.defaults());
  }

  default CompletableFuture<OptionalLong> lpos(K key, V element, LposOptions options) {
    return search(key, element, options).send(Decoders::optionalNumber);
  }

  default CompletableFuture<List<Long>> lpos(K key, V element, LposOptions options, long count) {
    return search(key, element, options)
        .word("COUNT")
        .number(count)
        .send(Decoders.list(Decoders::number));
  }

  default CompletableFuture<Void> lset(K key, long index, V element) {
    return sender().write("LSET").key(key).number(index).value(element).send();
  }

  default CompletableFuture<OptionalLong> linsertBefore(K key, V pivot, V element) {
    return insert(key, "BEFORE", pivot, element);
  }

  default CompletableFuture<OptionalLong> linsertAfter(K key, V pivot, V element) {
    return insert(key, "AFTER", pivot, element);
  }

  default CompletableFuture<Long> lrem(K key, long count, V element) {
    return sender().write("LREM").key(key).number(count).value(element).send(Decoders::number);
  }

  default CompletableFuture<Void> ltrim(K key, long first, long last) {
    return sender().write("LTRIM").key(key).number(first).number(last).send();
  }

  private CompletableFuture<List<V>> pop(String name, K key, long count) {
    return sender()
        .write(name)
        .key(key)
        .number(count)
        .send(reply -> Decoders.isPresent(reply) ? sender().valueList.apply(reply) : List.of());
  }

  private Draft<K, V> search(K key, V element, LposOptions options) {
    return sender().read("LPOS").key(key).value(element).words(options.words);
  }

  private CompletableFuture<OptionalLong> insert(K key, String side, V pivot, V element) {
    return sender()
        .write("LINSERT")
        .key(key)
        .word(side)
        .value(pivot)
        .value(element)
        .send(
            reply -> {
              long length = Decoders.number(reply);
              return length > 0 ? OptionalLong.of(length) : OptionalLong.empty();
            });
  }

  private Sender<K, V> sender() {
    return ((AsyncCommands<K, V>) this).sender;
  }
}
