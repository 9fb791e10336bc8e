package io.redoubt.server.value.set;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Unpacker;
import io.redoubt.server.value.ChunkedValue;
import io.redoubt.server.value.CollectionType;
import io.redoubt.server.value.CollectionValue;
import io.redoubt.server.value.ElementTable;
import io.redoubt.server.value.Encodings;
import io.redoubt.server.value.Listpack;
import io.redoubt.server.value.PackedValue;
import io.redoubt.server.value.SipHash;
import io.redoubt.server.value.StoredChunks;
import io.redoubt.server.value.ValueCodec;
import java.util.Iterator;
import java.util.Map;
import java.util.function.Consumer;

/** Makes sets from their stored forms. */
public final class SetType implements CollectionType {
  @Override
  public PackedValue packed(int tag, Bytes bytes) {
    return tag == ValueCodec.INT_SET ? new IntSet(bytes) : new PackedSet(new Listpack(bytes));
  }

  @Override
  public ChunkedValue restore(Unpacker head, Map<Long, Bytes> chunks, SipHash hasher) {
    return new TableSet(ElementTable.restore(chunks, hasher));
  }

  @Override
  public CollectionValue fromParts(Iterator<Bytes> parts, Encodings encodings) {
    SetValue set = SetValue.emptyOfStrings();
    while (parts.hasNext()) {
      set = set.add(parts.next(), encodings);
    }
    return set.asIntegersIfPossible(encodings);
  }

  @Override
  public void forEachPart(Unpacker head, StoredChunks chunks, Consumer<Bytes> parts) {
    ElementTable.forEachStored(chunks, (member, none) -> parts.accept(member));
  }
}
