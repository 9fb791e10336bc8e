package io.redoubt.client;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The asynchronous form of {@link SortCommands}, which documents each method. */
public sealed interface AsyncSortCommands<K, V> permits AsyncCommands {
  default CompletableFuture<List<V>> sort(K key) {
    return sort(key, SortOptions.ascending());
  }

  default CompletableFuture<List<V>> sort(K key, SortOptions options) {
    return options.appendTo(sender().read("SORT_RO").key(key)).send(sender().valueList);
  }

  @SuppressWarnings("unchecked") // The array is only read.
  default CompletableFuture<List<Optional<V>>> sortGet(K key, SortOptions options, K... patterns) {
    return withPatterns(sender().read("SORT_RO").key(key), options, patterns)
        .send(Decoders.list(sender().optionalValue));
  }

  @SuppressWarnings("unchecked") // The array is only read.
  default CompletableFuture<Long> sortStore(
      K target, K source, SortOptions options, K... patterns) {
    return withPatterns(sender().write("SORT").key(source), options, patterns)
        .word("STORE")
        .key(target)
        .send(Decoders::number);
  }

  private Draft<K, V> withPatterns(Draft<K, V> draft, SortOptions options, K[] patterns) {
    options.appendTo(draft);
    for (K pattern : patterns) {
      draft.word("GET").pattern(pattern);
    }
    return draft;
  }

  private Sender<K, V> sender() {
    return ((AsyncCommands<K, V>) this).sender;
  }
}
