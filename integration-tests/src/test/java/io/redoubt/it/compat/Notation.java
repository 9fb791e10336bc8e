package io.redoubt.it.compat;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A command as one short, printable line of words. {@code ""} is the empty word, {@code \xff} is a
 * byte, and {@code abc~100} is {@code abc} repeated up to 100 bytes. {@code 1..3=f$,v} is the words
 * {@code f1 v f2 v f3 v}. Text between backquotes is one word, in which only bytes are escaped.
 */
final class Notation {
  private static final Pattern ESCAPE = Pattern.compile("\\\\x(\\p{XDigit}{2})");
  private static final Pattern REPEAT = Pattern.compile("(.+)~([0-9]+)");
  private static final Pattern SERIES = Pattern.compile("([0-9]+)\\.\\.([0-9]+)=(.+)");

  private Notation() {}

  static List<String> words(String line) {
    return Splitter.on(' ').omitEmptyStrings().splitToList(line);
  }

  /** The arguments, with one character for each byte. */
  static List<String> arguments(String line) {
    List<String> arguments = new ArrayList<>();
    boolean quoted = false;
    for (String part : Splitter.on('`').split(line)) {
      if (quoted) {
        arguments.add(ESCAPE.matcher(part).replaceAll(Notation::unescape));
      } else {
        words(part).stream()
            .flatMap(Notation::series)
            .map(Notation::expand)
            .forEach(arguments::add);
      }
      quoted = !quoted;
    }
    return arguments;
  }

  private static Stream<String> series(String word) {
    Matcher series = SERIES.matcher(word);
    if (!series.matches()) {
      return Stream.of(word);
    }
    return IntStream.rangeClosed(
            Integer.parseInt(series.group(1)), Integer.parseInt(series.group(2)))
        .mapToObj(number -> series.group(3).replace("$", Integer.toString(number)))
        .flatMap(Splitter.on(',')::splitToStream);
  }

  private static String expand(String word) {
    Matcher repeat = REPEAT.matcher(word);
    if (repeat.matches()) {
      String unit = expand(repeat.group(1));
      int length = Integer.parseInt(repeat.group(2));
      return unit.repeat(length / unit.length() + 1).substring(0, length);
    }
    return word.equals("\"\"") ? "" : ESCAPE.matcher(word).replaceAll(Notation::unescape);
  }

  private static String unescape(MatchResult escape) {
    return Matcher.quoteReplacement(Character.toString(Integer.parseInt(escape.group(1), 16)));
  }
}
