package io.redoubt.server.resp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.redoubt.proto.wire.Bytes;
import java.util.List;

/** Spells RESP2 in strings that have one character for each byte. */
final class Wire {
  private Wire() {}

  static String bulk(String text) {
    return "$" + text.length() + "\r\n" + text + "\r\n";
  }

  static String request(String... parts) {
    return request(List.of(parts));
  }

  static String request(List<String> parts) {
    return "*" + parts.size() + "\r\n" + String.join("", parts.stream().map(Wire::bulk).toList());
  }

  static Bytes bytes(String text) {
    return Bytes.wrap(text.getBytes(ISO_8859_1));
  }
}
