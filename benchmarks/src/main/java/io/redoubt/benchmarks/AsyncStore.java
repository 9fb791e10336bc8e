package io.redoubt.benchmarks;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** What the loads need of a Java client. */
interface AsyncStore extends AutoCloseable {
  CompletableFuture<?> set(byte[] key, byte[] value);

  /** A linearizable read. Completes with whether the key exists. */
  CompletableFuture<Boolean> get(byte[] key);

  /** Writes all of {@link Data}. */
  default void fill() {
    for (List<byte[]> keys : Lists.partition(Data.KEY_BYTES, 500)) {
      keys.stream()
          .map(key -> set(key, Data.VALUE_BYTES))
          .toList()
          .forEach(CompletableFuture::join);
    }
  }

  @Override
  void close();
}
