package io.redoubt.benchmarks;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.base.Strings;
import io.redoubt.it.harness.Resp;
import io.redoubt.it.harness.RespClient;
import java.util.List;
import java.util.stream.IntStream;

/** The keys and values of every load. The keys are those that {@code redis-benchmark} uses. */
final class Data {
  static final List<String> KEYS = IntStream.range(0, 100_000).mapToObj(Data::key).toList();
  static final String VALUE = "v".repeat(100);

  static final List<byte[]> KEY_BYTES = KEYS.stream().map(key -> key.getBytes(US_ASCII)).toList();
  static final byte[] VALUE_BYTES = VALUE.getBytes(US_ASCII);

  private static final int NAME_BYTES = 16;
  private static final long PRIME = 2_654_435_761L;

  private Data() {}

  static String key(int number) {
    return numbered("key:", number, NAME_BYTES);
  }

  static String member(int number) {
    return numbered("member:", number, NAME_BYTES);
  }

  static String numbered(String prefix, int number, int length) {
    return prefix + Strings.padStart(Integer.toString(number), length - prefix.length(), '0');
  }

  /** Each score below {@code members} once, in a scattered order. */
  static long score(int number, int members) {
    return number * PRIME % members;
  }

  static List<String> set(String key) {
    return List.of("SET", key, VALUE);
  }

  /** Pipelines commands that must all succeed. */
  static List<Resp> sendAll(RespClient client, List<List<String>> commands) {
    List<Resp> replies = client.pipeline(commands);
    for (Resp reply : replies) {
      if (reply.isError()) {
        throw new IllegalStateException("The server answered " + reply);
      }
    }
    return replies;
  }
}
