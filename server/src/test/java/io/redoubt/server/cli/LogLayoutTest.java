package io.redoubt.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.LoggingEvent;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

class LogLayoutTest {
  @Test
  void anEventIsOneLineWhateverItHolds() {
    Logger logger = (Logger) LoggerFactory.getLogger(LogLayoutTest.class);
    Throwable failure = new IOException("outer\n", new IOException("inner"));
    Object[] arguments = {"a\r\nINFO forged \u001b[2J"};
    String text =
        new LogLayout()
            .doLayout(new LoggingEvent("", logger, Level.ERROR, "key {}", failure, arguments));
    assertThat(text.lines())
        .singleElement()
        .asString()
        .contains("Z ERROR key a\\r\\nINFO forged \\u001b[2J | java.io.IOException: outer\\n at ")
        .contains("IOException: inner");
  }
}
