package io.redoubt.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import io.redoubt.server.cluster.StartupException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads lines of {@code name value} or {@code name = value}. As in redis.conf, a value may be
 * quoted, and a later line wins over an earlier one.
 */
final class ConfigFile {
  private static final int MAX_BYTES = 1 << 20;
  private static final Pattern NAME = Pattern.compile("([A-Za-z][\\w-]*+)(?:\\h*+=|\\h|$)\\h*+");
  private static final Pattern COMMENT = Pattern.compile("\\h#");
  private static final Pattern BYTE_ESCAPE = Pattern.compile("x[0-7]\\p{XDigit}");

  private ConfigFile() {}

  static List<Setting> read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw new StartupException("the config file " + file + " is larger than 1 MiB");
      }
      return parse(file.toString(), UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString());
    } catch (NoSuchFileException e) {
      throw new StartupException("the config file " + file + " does not exist", e);
    } catch (CharacterCodingException e) {
      throw new StartupException("the config file " + file + " must be saved as UTF-8", e);
    } catch (IOException e) {
      throw new StartupException("cannot read the config file " + file + ": " + e, e);
    }
  }

  static List<Setting> parse(String fileName, String text) {
    List<Setting> settings = new ArrayList<>();
    List<String> lines = text.replaceFirst("^\uFEFF", "").lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      String line = trim(lines.get(i));
      if (!line.isEmpty() && !line.startsWith("#")) {
        settings.add(parseLine(line, fileName + " line " + (i + 1)));
      }
    }
    return settings;
  }

  private static Setting parseLine(String line, String source) {
    Matcher name = NAME.matcher(line);
    if (!name.lookingAt()) {
      throw new StartupException(source + ": expected a name and a value, such as 'port 6379'");
    }
    String rest = line.substring(name.end());
    if (rest.isEmpty() || rest.startsWith("#")) {
      throw new StartupException(
          source + ": '" + name.group(1) + "' needs a value (quote one that starts with #)");
    }
    boolean quoted = rest.startsWith("\"") || rest.startsWith("'");
    String value = quoted ? unquote(rest, source) : trim(COMMENT.split(rest, 2)[0]);
    return new Setting(name.group(1).toLowerCase(Locale.ROOT).replace('_', '-'), value, source);
  }

  private static String unquote(String text, String source) {
    char quote = text.charAt(0);
    StringBuilder value = new StringBuilder();
    int at = 1;
    while (at < text.length() && text.charAt(at) != quote) {
      boolean escape =
          text.charAt(at) == '\\'
              && at + 1 < text.length()
              && (quote == '"' || text.charAt(at + 1) == quote);
      if (escape) {
        at = unescape(text, at + 1, value, source);
      } else {
        value.append(text.charAt(at++));
      }
    }
    if (at == text.length()) {
      throw new StartupException(source + ": the closing quote is missing");
    }
    String after = trim(text.substring(at + 1));
    if (!after.isEmpty() && !after.startsWith("#")) {
      throw new StartupException(source + ": there is text after the closing quote");
    }
    return value.toString();
  }

  /** Appends what the escape at {@code at} stands for, and returns the position after it. */
  private static int unescape(String text, int at, StringBuilder value, String source) {
    if (BYTE_ESCAPE.matcher(text).region(at, text.length()).lookingAt()) {
      value.append((char) HexFormat.fromHexDigits(text, at + 1, at + 3));
      return at + 3;
    }
    int known = "nrt\\\"'".indexOf(text.charAt(at));
    if (known < 0) {
      throw new StartupException(source + ": unknown escape; write \\\\ for a backslash");
    }
    value.append("\n\r\t\\\"'".charAt(known));
    return at + 1;
  }

  private static String trim(String text) {
    return CharMatcher.whitespace().trimFrom(text);
  }
}
