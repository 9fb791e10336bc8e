package io.redoubt.server.value.set;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.server.value.ElementTable;
import io.redoubt.server.value.Encodings;
import io.redoubt.server.value.TableValue;
import io.redoubt.server.value.ValueCodec;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/** A large set, which changes in place. Its members are the table's keys, with empty values. */
final class TableSet extends TableValue implements SetValue {
  TableSet(ElementTable table) {
    super(table);
  }

  static TableSet copyOf(SetValue set, Encodings encodings) {
    TableSet copy = new TableSet(new ElementTable(encodings.hasher()));
    set.forEach(member -> copy.add(member, encodings));
    return copy;
  }

  @Override
  public boolean contains(Bytes member) {
    return table.get(member) != null;
  }

  @Override
  public SetValue add(Bytes member, Encodings encodings) {
    table.put(member, Bytes.EMPTY);
    return this;
  }

  @Override
  public SetValue remove(Bytes member) {
    table.remove(member);
    return this;
  }

  @Override
  public SetValue expecting(int members, Encodings encodings) {
    return this;
  }

  @Override
  public long scan(long cursor, long count, Consumer<Bytes> visitor) {
    return table.scan(cursor, count, (member, nothing) -> visitor.accept(member));
  }

  @Override
  public void forEach(Consumer<Bytes> visitor) {
    table.forEach((member, nothing) -> visitor.accept(member));
  }

  @Override
  public Bytes random(RandomGenerator random) {
    return table.random(random).key();
  }

  @Override
  public TableSet fork() {
    return new TableSet(table.fork());
  }

  @Override
  public TableSet copy() {
    return new TableSet(table.copy());
  }

  @Override
  public int tag() {
    return ValueCodec.TABLE_SET;
  }
}
