package io.redoubt.server.value.list;

import com.google.common.collect.ImmutableList;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Unpacker;
import io.redoubt.server.value.ChunkedValue;
import io.redoubt.server.value.CollectionType;
import io.redoubt.server.value.CollectionValue;
import io.redoubt.server.value.Encodings;
import io.redoubt.server.value.Listpack;
import io.redoubt.server.value.PackedValue;
import io.redoubt.server.value.SipHash;
import io.redoubt.server.value.StoredChunks;
import java.util.Iterator;
import java.util.Map;
import java.util.function.Consumer;

/** Makes lists from their stored forms. */
public final class ListType implements CollectionType {
  @Override
  public PackedValue packed(int tag, Bytes bytes) {
    return new PackedList(new Listpack(bytes));
  }

  @Override
  public ChunkedValue restore(Unpacker head, Map<Long, Bytes> chunks, SipHash hasher) {
    return Quicklist.restore(head, chunks);
  }

  @Override
  public CollectionValue fromParts(Iterator<Bytes> parts, Encodings encodings) {
    return ListValue.empty().push(End.RIGHT, ImmutableList.copyOf(parts), encodings.limits());
  }

  @Override
  public void forEachPart(Unpacker head, StoredChunks chunks, Consumer<Bytes> parts) {
    Quicklist.forEachStored(head, chunks, parts);
  }
}
