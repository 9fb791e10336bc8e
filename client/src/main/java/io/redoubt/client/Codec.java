package io.redoubt.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.function.Function;

/**
 * Turns keys or values into bytes and back. Several threads may call it at once.
 *
 * @param <T> the type that the program works with
 */
public interface Codec<T> {
  /** UTF-8. Bytes that are not UTF-8 come back as U+FFFD. */
  Codec<String> TEXT = of(text -> text.getBytes(UTF_8), bytes -> new String(bytes, UTF_8));

  /** Arrays are copied, so the caller may change them as soon as a call returns. */
  Codec<byte[]> BYTES = of(byte[]::clone, bytes -> bytes);

  /** The SDK keeps the result, so nothing may change it afterwards. */
  byte[] encode(T value);

  /** The array is the codec's to keep. */
  T decode(byte[] bytes);

  static <T> Codec<T> of(Function<T, byte[]> encoder, Function<byte[], T> decoder) {
    return new Codec<>() {
      @Override
      public byte[] encode(T value) {
        return encoder.apply(value);
      }

      @Override
      public T decode(byte[] bytes) {
        return decoder.apply(bytes);
      }
    };
  }
}
