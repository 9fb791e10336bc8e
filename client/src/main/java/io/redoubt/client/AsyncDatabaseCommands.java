package io.redoubt.client;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The asynchronous form of {@link DatabaseCommands}, which documents each method. */
public sealed interface AsyncDatabaseCommands<K, V> permits AsyncCommands {
  default CompletableFuture<List<K>> keys(K pattern) {
    return sender().read("KEYS").pattern(pattern).send(Decoders.list(sender().key));
  }

  default CompletableFuture<ScanPage<K>> scan(String cursor, ScanOptions options) {
    return options
        .appendTo(sender().read("SCAN").word(cursor))
        .send(ScanPage.decoder(Decoders.list(sender().key)));
  }

  default CompletableFuture<Optional<K>> randomkey() {
    return sender().read("RANDOMKEY").send(Decoders.optional(sender().key));
  }

  default CompletableFuture<Long> dbsize() {
    return sender().read("DBSIZE").send(Decoders::number);
  }

  default CompletableFuture<Void> flushdb() {
    return sender().write("FLUSHDB").send();
  }

  default CompletableFuture<Void> flushall() {
    return sender().write("FLUSHALL").send();
  }

  default CompletableFuture<Void> swapdb(int first, int second) {
    return sender().write("SWAPDB").number(first).number(second).send();
  }

  default CompletableFuture<Void> ping() {
    return sender().read("PING").send();
  }

  default CompletableFuture<Response> execute(String command, Object... arguments) {
    Draft<K, V> draft = sender().write(command);
    for (Object argument : arguments) {
      draft.raw(argument);
    }
    return draft.send(Response::new);
  }

  private Sender<K, V> sender() {
    return ((AsyncCommands<K, V>) this).sender;
  }
}
