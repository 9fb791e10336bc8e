package io.redoubt.server.value;

import io.redoubt.proto.wire.Bytes;
import java.util.OptionalLong;

/** A binary string. Commands never learn which encoding they hold. */
public sealed interface StringValue extends Value permits IntString, FlatString, ChunkedString {
  /** The longest string that Redis calls {@code embstr}. */
  int MAX_EMBSTR_BYTES = 44;

  /** Where SETRANGE and SETBIT start from when there is no key. */
  static StringValue empty() {
    return new FlatString(Bytes.EMPTY, true);
  }

  /** The tightest encoding of the bytes, as SET picks it. */
  static StringValue of(Bytes bytes) {
    OptionalLong number = Decimals.parseLong(bytes);
    return number.isPresent() ? new IntString(number.getAsLong()) : ofText(bytes);
  }

  static StringValue of(long number) {
    return new IntString(number);
  }

  /** The bytes as text even if they spell an integer, as INCRBYFLOAT stores them. */
  static StringValue ofText(Bytes bytes) {
    return bytes.length() > ChunkedString.CHUNK_BYTES
        ? new ChunkedString().write(0, bytes)
        : new FlatString(bytes, bytes.length() > MAX_EMBSTR_BYTES);
  }

  @Override
  default String type() {
    return "string";
  }

  int length();

  /** The bytes from {@code from} up to {@code to}. Later writes do not reach the result. */
  Bytes slice(int from, int to);

  default Bytes bytes() {
    return slice(0, length());
  }

  /** The value of a string that spells a 64-bit integer exactly. */
  default OptionalLong asLong() {
    return length() > Decimals.MAX_LONG_LENGTH ? OptionalLong.empty() : Decimals.parseLong(bytes());
  }

  /**
   * Overwrites from {@code offset}, padding with zero bytes to get there. Call it only on a value
   * from {@code Database.edit} or on a new one.
   *
   * @return the {@code raw} string to keep: this one, or its roomier replacement
   */
  default StringValue write(int offset, Bytes data) {
    int newLength = Math.max(length(), offset + data.length());
    if (newLength > FlatString.MAX_EDITED_BYTES) {
      return new ChunkedString().write(0, bytes()).write(offset, data);
    }
    byte[] edited = new byte[newLength];
    bytes().copyTo(edited, 0);
    data.copyTo(edited, offset);
    return new FlatString(Bytes.wrap(edited), true);
  }
}
