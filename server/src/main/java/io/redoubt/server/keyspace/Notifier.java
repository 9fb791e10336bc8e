package io.redoubt.server.keyspace;

import io.redoubt.proto.wire.Bytes;
import java.util.List;
import java.util.function.BiConsumer;

/** Turns the events that a filter asks for into messages. The group's lock guards it. */
final class Notifier {
  private final EventFilter filter;
  private final BiConsumer<Bytes, Bytes> publisher;

  Notifier(EventFilter filter, BiConsumer<Bytes, Bytes> publisher) {
    this.filter = filter;
    this.publisher = publisher;
  }

  void announce(KeyEvent event, int database, Bytes key) {
    if (!filter.has(event.letter)) {
      return;
    }
    Bytes name = Bytes.utf8(event.text);
    if (filter.has('K')) {
      publisher.accept(channel("keyspace", database, key), name);
    }
    if (filter.has('E')) {
      // A view would keep the key's value, or its log entry, alive while the message waits.
      publisher.accept(channel("keyevent", database, name), key.copy());
    }
  }

  private static Bytes channel(String kind, int database, Bytes subject) {
    return Bytes.join(List.of(Bytes.utf8("__" + kind + "@" + database + "__:"), subject));
  }
}
