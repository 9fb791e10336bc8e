package io.redoubt.client;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;

/** The asynchronous form of {@link KeyCommands}, which documents each method. */
public sealed interface AsyncKeyCommands<K, V> permits AsyncCommands {
  @SuppressWarnings("unchecked") // The array is only read.
  default CompletableFuture<Long> del(K... keys) {
    return sender().write("DEL").keys(keys).send(Decoders::number);
  }

  @SuppressWarnings("unchecked") // The array is only read.
  default CompletableFuture<Long> unlink(K... keys) {
    return sender().write("UNLINK").keys(keys).send(Decoders::number);
  }

  default CompletableFuture<Boolean> exists(K key) {
    return sender().read("EXISTS").key(key).send(Decoders::isOne);
  }

  @SuppressWarnings("unchecked") // The array is only read.
  default CompletableFuture<Long> countExisting(K... keys) {
    return sender().read("EXISTS").keys(keys).send(Decoders::number);
  }

  @SuppressWarnings("unchecked") // The array is only read.
  default CompletableFuture<Long> touch(K... keys) {
    return sender().read("TOUCH").keys(keys).send(Decoders::number);
  }

  default CompletableFuture<Optional<String>> type(K key) {
    return sender()
        .read("TYPE")
        .key(key)
        .send(reply -> Optional.of(Decoders.text(reply)).filter(type -> !type.equals("none")));
  }

  default CompletableFuture<Void> rename(K key, K newKey) {
    return sender().write("RENAME").key(key).key(newKey).send();
  }

  default CompletableFuture<Boolean> renamenx(K key, K newKey) {
    return sender().write("RENAMENX").key(key).key(newKey).send(Decoders::isOne);
  }

  default CompletableFuture<Boolean> copy(K source, K target) {
    return copy(source, target, CopyOptions.defaults());
  }

  default CompletableFuture<Boolean> copy(K source, K target, CopyOptions options) {
    return sender()
        .write("COPY")
        .key(source)
        .key(target)
        .words(options.words)
        .send(Decoders::isOne);
  }

  default CompletableFuture<Boolean> move(K key, int database) {
    return sender().write("MOVE").key(key).number(database).send(Decoders::isOne);
  }

  default CompletableFuture<Boolean> expire(
      K key, Duration lifetime, ExpireCondition... conditions) {
    return expire("PEXPIRE", key, Expiry.millis(lifetime), conditions);
  }

  default CompletableFuture<Boolean> expireAt(
      K key, Instant deadline, ExpireCondition... conditions) {
    return expire("PEXPIREAT", key, deadline.toEpochMilli(), conditions);
  }

  default CompletableFuture<Boolean> persist(K key) {
    return sender().write("PERSIST").key(key).send(Decoders::isOne);
  }

  default CompletableFuture<KeyExpiry<Duration>> ttl(K key) {
    return sender().read("PTTL").key(key).send(KeyExpiry.decoder(Duration::ofMillis));
  }

  default CompletableFuture<KeyExpiry<Instant>> expireTime(K key) {
    return sender().read("PEXPIRETIME").key(key).send(KeyExpiry.decoder(Instant::ofEpochMilli));
  }

  default CompletableFuture<Optional<byte[]>> dump(K key) {
    return sender()
        .read("DUMP")
        .key(key)
        .send(Decoders.optional(reply -> Decoders.bytes(reply).toArray()));
  }

  default CompletableFuture<Void> restore(K key, byte[] dump, RestoreOptions options) {
    return sender()
        .write("RESTORE")
        .key(key)
        .number(options.ttlMillis)
        .raw(dump)
        .words(options.words)
        .send();
  }

  default CompletableFuture<Optional<String>> objectEncoding(K key) {
    return object("ENCODING", key).send(Decoders.optional(Decoders::text));
  }

  default CompletableFuture<OptionalLong> objectRefcount(K key) {
    return object("REFCOUNT", key).send(Decoders::optionalNumber);
  }

  default CompletableFuture<Optional<Duration>> objectIdletime(K key) {
    return object("IDLETIME", key)
        .send(Decoders.optional(reply -> Duration.ofSeconds(Decoders.number(reply))));
  }

  default CompletableFuture<OptionalLong> objectFreq(K key) {
    return object("FREQ", key).send(Decoders::optionalNumber);
  }

  default CompletableFuture<OptionalLong> memoryUsage(K key) {
    return memory(key).send(Decoders::optionalNumber);
  }

  default CompletableFuture<OptionalLong> memoryUsage(K key, long samples) {
    return memory(key).word("SAMPLES").number(samples).send(Decoders::optionalNumber);
  }

  private CompletableFuture<Boolean> expire(
      String name, K key, long millis, ExpireCondition[] conditions) {
    Draft<K, V> draft = sender().write(name).key(key).number(millis);
    for (ExpireCondition condition : conditions) {
      draft.word(condition.word);
    }
    return draft.send(Decoders::isOne);
  }

  private Draft<K, V> object(String subcommand, K key) {
    return sender().read("OBJECT").word(subcommand).key(key);
  }

  private Draft<K, V> memory(K key) {
    return sender().read("MEMORY").word("USAGE").key(key);
  }

  private Sender<K, V> sender() {
    return ((AsyncCommands<K, V>) this).sender;
  }
}
