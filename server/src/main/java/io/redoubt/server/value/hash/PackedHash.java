package io.redoubt.server.value.hash;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.server.value.ElementTable;
import io.redoubt.server.value.ElementTable.Entry;
import io.redoubt.server.value.EncodingLimits;
import io.redoubt.server.value.Encodings;
import io.redoubt.server.value.Listpack;
import io.redoubt.server.value.ListpackValue;
import io.redoubt.server.value.ValueCodec;
import java.util.function.BiConsumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** A small hash: each field and then its value, in the order in which the fields were added. */
record PackedHash(Listpack pack) implements HashValue, ListpackValue {
  @Override
  public @Nullable Bytes get(Bytes field) {
    Listpack.Cursor cursor = seek(field);
    return cursor.hasElement() ? cursor.skip(1).element() : null;
  }

  @Override
  public HashValue put(Bytes field, Bytes value, Encodings encodings) {
    EncodingLimits limits = encodings.limits();
    if (Math.max(field.length(), value.length()) <= limits.hashValue()
        && footprint() + field.length() + value.length() <= EncodingLimits.MAX_PACKED_BYTES) {
      PackedHash changed = new PackedHash(seek(field).splice(2, field, value));
      return changed.expecting(changed.size(), encodings);
    }
    return toTable(encodings).put(field, value, encodings);
  }

  @Override
  public HashValue remove(Bytes field) {
    Listpack.Cursor cursor = seek(field);
    return cursor.hasElement() ? new PackedHash(cursor.splice(2)) : this;
  }

  @Override
  public HashValue expecting(int fields, Encodings encodings) {
    return fields > encodings.limits().hashEntries() ? toTable(encodings) : this;
  }

  @Override
  public long scan(long cursor, long count, BiConsumer<Bytes, Bytes> visitor) {
    for (Listpack.Cursor at = pack.cursor(); at.hasElement(); at.skip(1)) {
      visitor.accept(at.element(), at.skip(1).element());
    }
    return 0;
  }

  @Override
  public Entry random(RandomGenerator random) {
    Listpack.Cursor at = pack.cursor().skip(2 * random.nextInt(size()));
    return new Entry(at.element(), at.skip(1).element());
  }

  @Override
  public int size() {
    return pack.size() / 2;
  }

  @Override
  public int tag() {
    return ValueCodec.PACKED_HASH;
  }

  private Listpack.Cursor seek(Bytes field) {
    return pack.cursor().seek(field, 2);
  }

  private TableHash toTable(Encodings encodings) {
    ElementTable table = new ElementTable(encodings.hasher());
    forEach(entry -> table.put(entry.key(), entry.value()));
    return new TableHash(table);
  }
}
