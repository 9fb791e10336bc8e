package io.redoubt.server.value;

import io.redoubt.proto.wire.Bytes;

/** The {@code listpack} encoding of any collection. */
public interface ListpackValue extends PackedValue {
  Listpack pack();

  @Override
  default Bytes bytes() {
    return pack().bytes();
  }

  @Override
  default String encoding() {
    return "listpack";
  }
}
