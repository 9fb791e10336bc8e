package io.redoubt.server.value.hash;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.server.value.ElementTable;
import io.redoubt.server.value.Encodings;
import io.redoubt.server.value.TableValue;
import io.redoubt.server.value.ValueCodec;
import java.util.function.BiConsumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** A large hash, which changes in place. */
final class TableHash extends TableValue implements HashValue {
  TableHash(ElementTable table) {
    super(table);
  }

  @Override
  public @Nullable Bytes get(Bytes field) {
    return table.get(field);
  }

  @Override
  public HashValue put(Bytes field, Bytes value, Encodings encodings) {
    table.put(field, value);
    return this;
  }

  @Override
  public HashValue remove(Bytes field) {
    table.remove(field);
    return this;
  }

  @Override
  public HashValue expecting(int fields, Encodings encodings) {
    return this;
  }

  @Override
  public long scan(long cursor, long count, BiConsumer<Bytes, Bytes> visitor) {
    return table.scan(cursor, count, visitor);
  }

  @Override
  public ElementTable.Entry random(RandomGenerator random) {
    return table.random(random);
  }

  @Override
  public TableHash fork() {
    return new TableHash(table.fork());
  }

  @Override
  public TableHash copy() {
    return new TableHash(table.copy());
  }

  @Override
  public int tag() {
    return ValueCodec.TABLE_HASH;
  }
}
