package io.redoubt.server.value;

import io.redoubt.proto.wire.Bytes;

/**
 * A short string that never changes. The keyspace packs it into one array with its key.
 *
 * @param raw whether Redis would call it {@code raw}: it is long, or has been edited
 */
public record FlatString(Bytes bytes, boolean raw) implements StringValue {
  /** Each edit copies a flat string, so one that is edited beyond this becomes chunked. */
  static final int MAX_EDITED_BYTES = 256;

  @Override
  public String encoding() {
    return raw ? "raw" : "embstr";
  }

  @Override
  public int tag() {
    return raw ? ValueCodec.RAW : ValueCodec.EMBSTR;
  }

  @Override
  public long footprint() {
    return bytes.length();
  }

  @Override
  public Value copy() {
    return this;
  }

  @Override
  public int length() {
    return bytes.length();
  }

  @Override
  public Bytes slice(int from, int to) {
    return bytes.slice(from, to);
  }
}
