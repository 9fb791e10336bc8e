package io.redoubt.server.command.zset;

import static java.util.Objects.requireNonNullElse;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.Context;
import io.redoubt.server.keyspace.Database;
import io.redoubt.server.keyspace.KeyEvent;
import io.redoubt.server.value.Encodings;
import io.redoubt.server.value.zset.SortedSetValue;
import java.util.function.Consumer;
import java.util.function.ObjDoubleConsumer;

/** How this family reaches its keys. A missing key is an empty sorted set. */
final class SortedSets {
  private SortedSets() {}

  static SortedSetValue find(Context context, Bytes key) {
    return requireNonNullElse(context.db().find(key, SortedSetValue.class), SortedSetValue.empty());
  }

  static SortedSetValue edit(Context context, Bytes key) {
    return requireNonNullElse(context.db().edit(key, SortedSetValue.class), SortedSetValue.empty());
  }

  /** Replaces whatever the key holds, if there is room. The entries are visited twice. */
  static Reply store(
      Context context,
      Bytes key,
      KeyEvent event,
      int count,
      Consumer<ObjDoubleConsumer<Bytes>> entries) {
    long[] bytes = {0};
    entries.accept((member, score) -> bytes[0] += SortedSetValue.footprintOf(member));
    context.reserve(bytes[0]);
    Encodings encodings = context.encodings();
    SortedSetValue[] set = {SortedSetValue.empty().expecting(count, encodings)};
    entries.accept((member, score) -> set[0] = set[0].put(member, score, encodings));
    context.db().put(key, set[0], Database.NO_DEADLINE, event);
    return Reply.of(set[0].size());
  }
}
