package io.redoubt.client;

import io.redoubt.proto.wire.Reply;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;

/** The asynchronous form of {@link BitmapCommands}, which documents each method. */
public sealed interface AsyncBitmapCommands<K, V> permits AsyncCommands {
  default CompletableFuture<Boolean> setbit(K key, long offset, boolean bit) {
    return sender()
        .write("SETBIT")
        .key(key)
        .number(offset)
        .number(bit ? 1 : 0)
        .send(Decoders::isOne);
  }

  default CompletableFuture<Boolean> getbit(K key, long offset) {
    return sender().read("GETBIT").key(key).number(offset).send(Decoders::isOne);
  }

  default CompletableFuture<Long> bitcount(K key) {
    return sender().read("BITCOUNT").key(key).send(Decoders::number);
  }

  default CompletableFuture<Long> bitcount(K key, BitRange range) {
    return sender().read("BITCOUNT").key(key).words(range.words).send(Decoders::number);
  }

  default CompletableFuture<OptionalLong> bitpos(K key, boolean bit) {
    return search(key, bit).send(AsyncBitmapCommands::position);
  }

  default CompletableFuture<OptionalLong> bitpos(K key, boolean bit, long firstByte) {
    return search(key, bit).number(firstByte).send(AsyncBitmapCommands::position);
  }

  default CompletableFuture<OptionalLong> bitpos(K key, boolean bit, BitRange range) {
    return search(key, bit).words(range.words).send(AsyncBitmapCommands::position);
  }

  @SuppressWarnings("unchecked") // The array is only read.
  default CompletableFuture<Long> bitop(BitOperation operation, K target, K... sources) {
    return sender()
        .write("BITOP")
        .word(operation.name())
        .key(target)
        .keys(sources)
        .send(Decoders::number);
  }

  default CompletableFuture<List<OptionalLong>> bitfield(K key, BitField.Step... steps) {
    boolean writes = Arrays.stream(steps).anyMatch(step -> step.writes);
    Draft<K, V> draft = writes ? sender().write("BITFIELD") : sender().read("BITFIELD_RO");
    draft.key(key);
    for (BitField.Step step : steps) {
      draft.words(step.words);
    }
    return draft.send(Decoders.list(Decoders::optionalNumber));
  }

  private Draft<K, V> search(K key, boolean bit) {
    return sender().read("BITPOS").key(key).number(bit ? 1 : 0);
  }

  private static OptionalLong position(Reply reply) {
    long offset = Decoders.number(reply);
    return offset < 0 ? OptionalLong.empty() : OptionalLong.of(offset);
  }

  private Sender<K, V> sender() {
    return ((AsyncCommands<K, V>) this).sender;
  }
}
