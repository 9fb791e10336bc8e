package io.redoubt.server.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.proto.wire.Bytes;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GlobTest {
  @ParameterizedTest(name = "{0} on {1}")
  @CsvSource(
      textBlock =
          """
          h?t,      hat,  true
          h*t,      ht,   true
          h*t,      hats, false
          [a-c]x,   bx,   true
          [c-a]x,   bx,   true
          [^a-c]x,  bx,   false
          [\\]]x,   ]x,   true
          []x,      ]x,   false
          x[ab,     xb,   true
          x[,       x[,   false
          \\*,      *,    true
          \\*,      a,    false
          a\\,      a\\,  true
          *,        '',   true
          ?,        '',   false
          MAX*,     max,  false
          """)
  void matchesAsRedisDoes(String pattern, String text, boolean expected) {
    assertThat(matches(pattern, text)).isEqualTo(expected);
  }

  @Test
  void canIgnoreCase() {
    assertThat(Glob.matches(Bytes.utf8("MAX[K-N]*y"), Bytes.utf8("maxmemorY"), true)).isTrue();
  }

  @Property(seed = "1")
  void agreesWithARegularExpression(
      @ForAll @Chars({'a', 'b', '*', '?'}) @StringLength(max = 7) String pattern,
      @ForAll @Chars({'a', 'b'}) @StringLength(min = 1, max = 7) String text) {
    String regex = pattern.replace('?', '.').replace("*", ".*");
    assertThat(matches(pattern, text)).isEqualTo(text.matches(regex));
  }

  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void manyStarsDoNotTakeExponentialTime() {
    assertThat(matches("*a".repeat(500) + "b", "a".repeat(50_000))).isFalse();
  }

  private static boolean matches(String pattern, String text) {
    return Glob.matches(Bytes.utf8(pattern), Bytes.utf8(text), false);
  }
}
