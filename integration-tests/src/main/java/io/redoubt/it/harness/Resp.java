package io.redoubt.it.harness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One RESP2 or RESP3 value. Two are equal exactly when their bytes on the wire are.
 *
 * <p>It shares no code with the server, so a mistake there cannot cancel itself out.
 *
 * @param type the first byte on the wire, such as {@code +} or {@code %}
 * @param text a scalar's content, one character for each byte; null for aggregates and nils
 * @param items an aggregate's content, where a map's keys and values alternate; otherwise null
 */
public record Resp(char type, @Nullable String text, @Nullable List<Resp> items) {
  public static final Resp OK = status("OK");

  /** RESP2's missing string. */
  public static final Resp NIL = new Resp('$', null, null);

  private static final String BLOB_TYPES = "$=!";
  private static final String CRLF = "\r\n";

  public static Resp status(String text) {
    return new Resp('+', text, null);
  }

  public static Resp error(String text) {
    return new Resp('-', text, null);
  }

  public static Resp integer(long value) {
    return new Resp(':', Long.toString(value), null);
  }

  public static Resp bulk(String text) {
    return new Resp('$', text, null);
  }

  public static Resp array(List<Resp> items) {
    return new Resp('*', null, items);
  }

  public static Resp command(String... args) {
    return array(Arrays.stream(args).map(Resp::bulk).toList());
  }

  public boolean isError() {
    return type == '-' || type == '!';
  }

  public boolean isNil() {
    return text == null && items == null;
  }

  /** The text of a scalar that is no error. */
  public String asText() {
    if (text == null || isError()) {
      throw new IllegalStateException("Expected text, got " + this);
    }
    return text;
  }

  public long asLong() {
    return Long.parseLong(asText());
  }

  public List<Resp> asList() {
    if (items == null) {
      throw new IllegalStateException("Expected an aggregate, got " + this);
    }
    return items;
  }

  public byte[] encode() {
    return appendTo(new StringBuilder()).toString().getBytes(ISO_8859_1);
  }

  private StringBuilder appendTo(StringBuilder wire) {
    wire.append(type);
    if (items != null) {
      wire.append(items.size() / itemsPerCount(type)).append(CRLF);
      items.forEach(item -> item.appendTo(wire));
      return wire;
    }
    if (text == null) {
      return wire.append(type == '_' ? "" : "-1").append(CRLF);
    }
    if (BLOB_TYPES.indexOf(type) >= 0) {
      wire.append(text.length()).append(CRLF);
    }
    return wire.append(text).append(CRLF);
  }

  /** Reads one value. Throws {@link EOFException} if the stream ends first. */
  public static Resp read(InputStream in) throws IOException {
    char type = (char) readByte(in);
    String line = readLine(in);
    return switch (type) {
      case '+', '-', ':', ',', '#', '(' -> new Resp(type, line, null);
      case '_' -> new Resp(type, null, null);
      case '$', '=', '!' -> new Resp(type, readBlob(in, Integer.parseInt(line)), null);
      case '*', '~', '>', '%' ->
          new Resp(type, null, readItems(in, Integer.parseInt(line) * itemsPerCount(type)));
      default -> throw new IllegalStateException("Not RESP: " + type + line);
    };
  }

  private static int itemsPerCount(char type) {
    return type == '%' ? 2 : 1;
  }

  private static @Nullable String readBlob(InputStream in, int length) throws IOException {
    if (length == -1) {
      return null;
    }
    String blob = new String(in.readNBytes(length), ISO_8859_1);
    if (!readLine(in).isEmpty()) {
      throw new IllegalStateException("A string is longer than its stated " + length + " bytes");
    }
    return blob;
  }

  private static @Nullable List<Resp> readItems(InputStream in, int count) throws IOException {
    if (count == -1) {
      return null;
    }
    List<Resp> items = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      items.add(read(in));
    }
    return items;
  }

  private static String readLine(InputStream in) throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    for (int next = readByte(in); next != '\r'; next = readByte(in)) {
      line.write(next);
    }
    if (readByte(in) != '\n') {
      throw new IllegalStateException("A line does not end in CRLF: " + line.toString(ISO_8859_1));
    }
    return line.toString(ISO_8859_1);
  }

  private static int readByte(InputStream in) throws IOException {
    int next = in.read();
    if (next < 0) {
      throw new EOFException("The connection is closed");
    }
    return next;
  }

  /** One printable line, such as {@code *[:1, $two, $(nil)]}. */
  @Override
  public String toString() {
    if (text == null) {
      return type + (items == null ? "(nil)" : items.toString());
    }
    StringBuilder shown = new StringBuilder().append(type);
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      shown.append(c >= ' ' && c <= '~' && c != '\\' ? c : "\\x%02x".formatted((int) c));
    }
    return shown.toString();
  }
}
