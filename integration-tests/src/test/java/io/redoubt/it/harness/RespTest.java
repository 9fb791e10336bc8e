package io.redoubt.it.harness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RespTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "+OK\r\n",
        "$-1\r\n",
        "*-1\r\n",
        "_\r\n",
        "$4\r\n\r\n\0\u00ff\r\n",
        "=5\r\ntxt:a\r\n",
        "*3\r\n:1\r\n*0\r\n-ERR no\r\n",
        "%1\r\n$0\r\n\r\n~2\r\n#t\r\n,1.5\r\n"
      })
  void keepsTheExactShapeAndNoticesACutAnywhere(String wire) throws IOException {
    byte[] bytes = wire.getBytes(ISO_8859_1);
    assertThat(Resp.read(new ByteArrayInputStream(bytes)).encode()).isEqualTo(bytes);
    for (int length = 0; length < bytes.length; length++) {
      var cut = new ByteArrayInputStream(bytes, 0, length);
      assertThatThrownBy(() -> Resp.read(cut)).isInstanceOf(EOFException.class);
    }
  }
}
