package io.redoubt.server.value;

import io.redoubt.proto.wire.Bytes;
import java.util.OptionalLong;

/** A string that spells a 64-bit integer, held as the number. */
public record IntString(long value) implements StringValue {
  @Override
  public String encoding() {
    return "int";
  }

  @Override
  public int tag() {
    return ValueCodec.INT;
  }

  @Override
  public long footprint() {
    return Long.BYTES;
  }

  @Override
  public Value copy() {
    return this;
  }

  @Override
  public int length() {
    return bytes().length();
  }

  @Override
  public Bytes slice(int from, int to) {
    return bytes().slice(from, to);
  }

  @Override
  public Bytes bytes() {
    return Bytes.decimal(value);
  }

  @Override
  public OptionalLong asLong() {
    return OptionalLong.of(value);
  }
}
