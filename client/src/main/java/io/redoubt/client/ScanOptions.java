package io.redoubt.client;

import java.util.List;
import java.util.stream.Stream;

/** Which keys a SCAN returns. Instances never change. */
public final class ScanOptions {
  private final List<Object> arguments;

  private ScanOptions(List<Object> arguments) {
    this.arguments = arguments;
  }

  public static ScanOptions all() {
    return new ScanOptions(List.of());
  }

  /** MATCH: keys that fit a glob pattern, such as {@code user:*}. */
  public static ScanOptions matching(String pattern) {
    return all().plus("MATCH", pattern);
  }

  /** MATCH, for keys that are not text. */
  public static ScanOptions matching(byte[] pattern) {
    return all().plus("MATCH", pattern.clone());
  }

  /** COUNT: about how many keys each step looks at. The default is 10. */
  public ScanOptions count(int keys) {
    return plus("COUNT", keys);
  }

  /** TYPE: only keys of a type, such as {@code string}. */
  public ScanOptions type(String type) {
    return plus("TYPE", type);
  }

  <K, V> Draft<K, V> appendTo(Draft<K, V> draft) {
    arguments.forEach(draft::raw);
    return draft;
  }

  private ScanOptions plus(String name, Object value) {
    return new ScanOptions(Stream.concat(arguments.stream(), Stream.of(name, value)).toList());
  }
}
