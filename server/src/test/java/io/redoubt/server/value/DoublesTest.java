package io.redoubt.server.value;

import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.proto.wire.Bytes;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DoublesTest {
  @ParameterizedTest
  @CsvSource({
    "0.123123123, 0.123123123",
    "3.0, 3",
    "-0, -0",
    "+Infinity, inf",
    "-INF, -inf",
    "0x1.8, 1.5",
    "0X.8P2, 2",
    ".5, 0.5",
    "1e18, 1000000000000000000",
    "1e19, 1e+19",
    "12345678901234567890, 12345678901234567000",
    "0.000001, 0.000001",
    "0.0000001, 1e-7",
    "12345.1234567, 1.23451234567e+4",
    "5e-324, 5e-324",
    "1.7976931348623157e308, 1.7976931348623157e+308"
  })
  void printsAsRedisDoes(String text, String printed) {
    assertThat(Doubles.format(Doubles.parse(Bytes.utf8(text)).orElseThrow())).hasToString(printed);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " 1", "1 ", "nan", "1e", "1f", "0x", ".", "1e999", "1e-999", "1\0"})
  void refusesWhatIsNoScore(String text) {
    assertThat(Doubles.parse(Bytes.utf8(text))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "0.1, 0.10000000000000001",
    "1e17, 1e+17",
    "-0.0, -0",
    "2.5, 2.5",
    "1e-5, 1.0000000000000001e-05"
  })
  void printsInFullAsCDoes(double value, String printed) {
    assertThat(Doubles.formatInFull(value)).hasToString(printed);
  }

  @Test
  void boundsAndSortKeysAreCStrings() {
    assertThat(Doubles.parseBound(Bytes.EMPTY)).hasValue(0);
    assertThat(Doubles.parseBound(Bytes.utf8(" 2\0x"))).hasValue(2);
    assertThat(Doubles.parseBound(Bytes.utf8(" "))).isEmpty();
    assertThat(Doubles.parseBound(Bytes.utf8("1e999"))).hasValue(Double.POSITIVE_INFINITY);
    assertThat(Doubles.parseSortKey(Bytes.utf8(" 2"))).hasValue(2);
    assertThat(Doubles.parseSortKey(Bytes.utf8("1e999"))).isEmpty();
    assertThat(Doubles.parseSortKey(Bytes.utf8("1e-310"))).isEmpty();
  }

  @Property(seed = "1", tries = 5000)
  void everyNumberReadsBack(@ForAll long seed) {
    double value = Double.longBitsToDouble(seed * 0x9E3779B97F4A7C15L);
    double number = Double.isNaN(value) ? Double.POSITIVE_INFINITY : value;
    assertThat(Doubles.parse(Doubles.format(number))).hasValue(number);
  }
}
