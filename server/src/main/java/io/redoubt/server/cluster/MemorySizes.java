package io.redoubt.server.cluster;

import java.util.Locale;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sizes as Redis's configuration writes them: {@code 1k} is 1000 bytes and {@code 1kb} 1024. */
public final class MemorySizes {
  private static final Pattern SIZE =
      Pattern.compile("(\\d{1,18})(?:([kmg])(b?)|b?)", Pattern.CASE_INSENSITIVE);

  private MemorySizes() {}

  public static OptionalLong parse(String text) {
    Matcher size = SIZE.matcher(text);
    if (!size.matches()) {
      return OptionalLong.empty();
    }
    long bytes = Long.parseLong(size.group(1));
    if (size.group(2) != null) {
      int power = "kmg".indexOf(size.group(2).toLowerCase(Locale.ROOT)) + 1;
      long unit = (long) Math.pow(size.group(3).isEmpty() ? 1000 : 1024, power);
      if (bytes > Long.MAX_VALUE / unit) {
        return OptionalLong.empty();
      }
      bytes *= unit;
    }
    return OptionalLong.of(bytes);
  }
}
