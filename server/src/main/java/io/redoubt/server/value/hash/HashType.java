package io.redoubt.server.value.hash;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.MalformedException;
import io.redoubt.proto.wire.Unpacker;
import io.redoubt.server.value.ChunkedValue;
import io.redoubt.server.value.CollectionType;
import io.redoubt.server.value.CollectionValue;
import io.redoubt.server.value.Encodings;
import io.redoubt.server.value.PackedValue;
import io.redoubt.server.value.SipHash;
import java.util.Iterator;
import java.util.Map;

/** Placeholder. */
public final class HashType implements CollectionType {
  @Override
  public PackedValue packed(int tag, Bytes bytes) {
    throw new MalformedException("unknown value tag");
  }

  @Override
  public ChunkedValue restore(Unpacker head, Map<Long, Bytes> chunks, SipHash hasher) {
    throw new MalformedException("unknown value tag");
  }

  @Override
  public CollectionValue fromParts(Iterator<Bytes> parts, Encodings encodings) {
    throw new MalformedException("unknown value tag");
  }
}
