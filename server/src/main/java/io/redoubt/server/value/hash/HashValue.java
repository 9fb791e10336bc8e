package io.redoubt.server.value.hash;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.server.value.ElementTable.Entry;
import io.redoubt.server.value.Encodings;
import io.redoubt.server.value.Listpack;
import io.redoubt.server.value.Sampled;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Fields and their values. A hash that has outgrown its listpack never goes back to one. */
public sealed interface HashValue extends Sampled<Entry> permits PackedHash, TableHash {
  static HashValue empty() {
    return new PackedHash(Listpack.EMPTY);
  }

  @Nullable Bytes get(Bytes field);

  HashValue put(Bytes field, Bytes value, Encodings encodings);

  HashValue remove(Bytes field);

  /** This hash, in a roomier encoding if that many fields alone would not fit. */
  HashValue expecting(int fields, Encodings encodings);

  /**
   * Visits about {@code count} fields, or all if packed. Returns the next cursor, or 0 at the end.
   */
  long scan(long cursor, long count, BiConsumer<Bytes, Bytes> visitor);

  @Override
  default void forEach(Consumer<Entry> visitor) {
    scan(0, Long.MAX_VALUE, (field, value) -> visitor.accept(new Entry(field, value)));
  }

  @Override
  default void forEachPart(Consumer<Bytes> parts) {
    forEach(
        entry -> {
          parts.accept(entry.key());
          parts.accept(entry.value());
        });
  }

  @Override
  default Bytes nameOf(Entry entry) {
    return entry.key();
  }

  @Override
  default String type() {
    return "hash";
  }
}
