package io.redoubt.server.cli;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.IThrowableProxy;
import ch.qos.logback.core.LayoutBase;
import com.google.common.base.Strings;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Locale;

/** One line for each event, exceptions included, so that no text in it can pose as another. */
final class LogLayout extends LayoutBase<ILoggingEvent> {
  private static final int FRAMES_OF_AN_ERROR = 12;
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSX", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  @Override
  public String doLayout(ILoggingEvent event) {
    StringBuilder line = new StringBuilder(TIME.format(event.getInstant()));
    line.append(' ').append(Strings.padEnd(event.getLevel().toString(), 6, ' '));
    if (!event.getLoggerName().startsWith("io.redoubt.")) {
      line.append(event.getLoggerName()).append(": ");
    }
    line.append(event.getFormattedMessage());
    int frames = event.getLevel().isGreaterOrEqual(Level.ERROR) ? FRAMES_OF_AN_ERROR : 0;
    for (IThrowableProxy cause = event.getThrowableProxy();
        cause != null;
        cause = cause.getCause()) {
      line.append(" | ").append(cause.getClassName()).append(": ").append(cause.getMessage());
      Arrays.stream(cause.getStackTraceElementProxyArray())
          .limit(frames)
          .forEach(frame -> line.append(' ').append(frame));
    }
    return OneLine.of(line.toString()) + System.lineSeparator();
  }
}
