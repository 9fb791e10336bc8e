package io.redoubt.client;

import java.util.List;
import java.util.stream.Stream;

/** Which keys, fields or members a scan returns. Instances never change. */
public final class ScanOptions {
  private final List<Object> arguments;

  private ScanOptions(List<Object> arguments) {
    this.arguments = arguments;
  }

  public static ScanOptions all() {
    return new ScanOptions(List.of());
  }

  /** MATCH: those that fit a glob pattern, such as {@code user:*}. */
  public static ScanOptions matching(String pattern) {
    return all().plus("MATCH", pattern);
  }

  /** MATCH, for those that are not text. */
  public static ScanOptions matching(byte[] pattern) {
    return all().plus("MATCH", pattern.clone());
  }

  /** COUNT: about how many each step looks at. The default is 10. */
  public ScanOptions count(int count) {
    return plus("COUNT", count);
  }

  /** TYPE: only keys of a type, such as {@code string}. HSCAN, SSCAN and ZSCAN refuse it. */
  public ScanOptions type(String type) {
    return plus("TYPE", type);
  }

  <K, V> Draft<K, V> appendTo(Draft<K, V> draft) {
    return draft.raws(arguments);
  }

  private ScanOptions plus(String name, Object value) {
    return new ScanOptions(Stream.concat(arguments.stream(), Stream.of(name, value)).toList());
  }
}
