package io.redoubt.server.value;

import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.proto.wire.Bytes;
import java.math.BigDecimal;
import java.math.RoundingMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LongDoubleTest {
  @ParameterizedTest(name = "{0} + {1}")
  @CsvSource(
      textBlock =
          """
          17179869184,                  1.5,     17179869185.5
          0.1,                          0.2,     0.3
          1000.1,                       0,       1000.09999999999999998
          5.0e3,                        -0x1.8p1, 4997
          -0.000000000000000004,        -0,      0
          18446744073709551616,         1,       18446744073709551616
          18446744073709551616,         3,       18446744073709551620
          18446744073709551617.0000001, 0,       18446744073709551618
          0x1p-18,                      0,       0.00000381469726562
          0x3p-18,                      0,       0.00001144409179688
          1.9e-4951,                    1,       1
          0e99999999999999999999,       .5,      0.5
          """)
  void addsAndPrints(String left, String right, String sum) {
    assertThat(number(left).plus(number(right)).format()).hasToString(sum);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        " 1",
        "1 ",
        ".",
        "1e",
        "0x",
        "1f",
        "nan",
        "1.19e4932",
        "1.8e-4951",
        "0x1p16384",
        "1e99999999999999999999",
        "1e-99999999999999999999"
      })
  void refuses(String text) {
    assertThat(LongDouble.parse(Bytes.utf8(text))).isEmpty();
  }

  @Test
  void infinityIsReadAndReached() {
    assertThat(number("1e4932").isFinite()).isTrue();
    assertThat(number("1e4932").plus(number("1e4932")).isFinite()).isFalse();
    assertThat(number("INF").plus(number("-infinity")).isFinite()).isFalse();
  }

  @Property(seed = "1")
  void printsEveryDoubleExactly(@ForAll long significand, @ForAll byte exponent) {
    double value = Math.scalb((double) significand, exponent);
    BigDecimal exact = new BigDecimal(value);
    String expected =
        exact.setScale(17, RoundingMode.HALF_EVEN).stripTrailingZeros().toPlainString();
    assertThat(number(Double.toHexString(value)).format()).hasToString(expected);
    assertThat(number(exact.toString()).format()).hasToString(expected);
  }

  @Property(seed = "1")
  void addsLongsExactly(@ForAll long left, @ForAll long right) {
    assertThat(number("" + left).plus(number("" + right)).format())
        .hasToString(BigDecimal.valueOf(left).add(BigDecimal.valueOf(right)).toString());
  }

  private static LongDouble number(String text) {
    return LongDouble.parse(Bytes.utf8(text)).orElseThrow();
  }
}
