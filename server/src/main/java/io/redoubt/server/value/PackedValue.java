package io.redoubt.server.value;

import io.redoubt.proto.wire.Bytes;

/** A small collection that never changes. The keyspace packs it into one array with its key. */
public interface PackedValue extends CollectionValue {
  Bytes bytes();

  @Override
  default long footprint() {
    return bytes().length();
  }

  @Override
  default Value copy() {
    return this;
  }
}
