package io.redoubt.server.value.hash;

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
import java.util.Iterator;
import java.util.Map;
import java.util.function.Consumer;

/** Makes hashes from their stored forms. */
public final class HashType implements CollectionType {
  @Override
  public PackedValue packed(int tag, Bytes bytes) {
    return new PackedHash(new Listpack(bytes));
  }

  @Override
  public ChunkedValue restore(Unpacker head, Map<Long, Bytes> chunks, SipHash hasher) {
    return new TableHash(ElementTable.restore(chunks, hasher));
  }

  @Override
  public CollectionValue fromParts(Iterator<Bytes> parts, Encodings encodings) {
    HashValue hash = HashValue.empty();
    while (parts.hasNext()) {
      hash = hash.put(parts.next(), parts.next(), encodings);
    }
    return hash;
  }

  @Override
  public void forEachPart(Unpacker head, StoredChunks chunks, Consumer<Bytes> parts) {
    ElementTable.forEachStored(
        chunks,
        (field, value) -> {
          parts.accept(field);
          parts.accept(value);
        });
  }
}
