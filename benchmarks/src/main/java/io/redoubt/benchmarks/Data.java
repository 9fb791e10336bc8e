package io.redoubt.benchmarks;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.List;
import java.util.stream.IntStream;

/** The keys and the value of every load. The keys are those that {@code redis-benchmark} uses. */
final class Data {
  static final List<String> KEYS =
      IntStream.range(0, 100_000).mapToObj("key:%012d"::formatted).toList();
  static final String VALUE = "v".repeat(100);

  static final List<byte[]> KEY_BYTES = KEYS.stream().map(key -> key.getBytes(US_ASCII)).toList();
  static final byte[] VALUE_BYTES = VALUE.getBytes(US_ASCII);

  private Data() {}
}
