package io.redoubt.server.value.set;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.server.value.EncodingLimits;
import io.redoubt.server.value.Encodings;
import io.redoubt.server.value.Listpack;
import io.redoubt.server.value.ListpackValue;
import io.redoubt.server.value.ValueCodec;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/** A small set of strings, in the order in which they were added. */
record PackedSet(Listpack pack) implements SetValue, ListpackValue {
  @Override
  public boolean contains(Bytes member) {
    return seek(member).hasElement();
  }

  @Override
  public SetValue add(Bytes member, Encodings encodings) {
    Listpack.Cursor cursor = seek(member);
    if (cursor.hasElement()) {
      return this;
    }
    if (member.length() <= encodings.limits().setValue()
        && footprint() + member.length() <= EncodingLimits.MAX_PACKED_BYTES) {
      return new PackedSet(cursor.splice(0, member)).expecting(size() + 1, encodings);
    }
    return TableSet.copyOf(this, encodings).add(member, encodings);
  }

  @Override
  public SetValue remove(Bytes member) {
    Listpack.Cursor cursor = seek(member);
    return cursor.hasElement() ? new PackedSet(cursor.splice(1)) : this;
  }

  @Override
  public SetValue expecting(int members, Encodings encodings) {
    return members > encodings.limits().setEntries() ? TableSet.copyOf(this, encodings) : this;
  }

  @Override
  public void forEach(Consumer<Bytes> visitor) {
    pack.forEach(visitor);
  }

  @Override
  public Bytes random(RandomGenerator random) {
    return pack.cursor().skip(random.nextInt(size())).element();
  }

  @Override
  public int size() {
    return pack.size();
  }

  @Override
  public int tag() {
    return ValueCodec.PACKED_SET;
  }

  private Listpack.Cursor seek(Bytes member) {
    return pack.cursor().seek(member, 1);
  }
}
