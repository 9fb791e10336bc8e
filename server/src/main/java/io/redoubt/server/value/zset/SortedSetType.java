package io.redoubt.server.value.zset;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.MalformedException;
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

/** Makes sorted sets from their stored forms. */
public final class SortedSetType implements CollectionType {
  @Override
  public PackedValue packed(int tag, Bytes bytes) {
    return new PackedSortedSet(new Listpack(bytes));
  }

  @Override
  public ChunkedValue restore(Unpacker head, Map<Long, Bytes> chunks, SipHash hasher) {
    return new SkiplistSortedSet(ElementTable.restore(chunks, hasher), hasher);
  }

  @Override
  public CollectionValue fromParts(Iterator<Bytes> parts, Encodings encodings) {
    SortedSetValue set = SortedSetValue.empty();
    while (parts.hasNext()) {
      Bytes member = parts.next();
      Bytes score = parts.hasNext() ? parts.next() : Bytes.EMPTY;
      if (score.length() != Double.BYTES
          || Double.isNaN(Scores.read(score))
          || set.score(member).isPresent()) {
        throw new MalformedException("a sorted set needs distinct members, each with a score");
      }
      set = set.put(member, Scores.read(score), encodings);
    }
    return set;
  }

  @Override
  public void forEachPart(Unpacker head, StoredChunks chunks, Consumer<Bytes> parts) {
    ElementTable.forEachStored(
        chunks,
        (member, score) -> {
          parts.accept(member);
          parts.accept(Scores.full(Scores.read(score)));
        });
  }
}
