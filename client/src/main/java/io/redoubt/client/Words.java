package io.redoubt.client;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** The optional arguments of a command, in a list that never changes. */
final class Words {
  private Words() {}

  static List<String> plus(List<String> words, Object... more) {
    return Stream.concat(words.stream(), Arrays.stream(more).map(Object::toString)).toList();
  }

  /** Text that the server reads back as exactly this number. */
  static String real(double number) {
    return Double.toString(number).replace("Infinity", "inf");
  }
}
