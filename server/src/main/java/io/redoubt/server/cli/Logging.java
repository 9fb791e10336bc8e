package io.redoubt.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import ch.qos.logback.core.spi.ContextAwareBase;
import java.util.logging.Handler;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.SimpleFormatter;
import org.slf4j.LoggerFactory;

/** Sends the log to standard output. Logback finds this class as a service. */
public final class Logging extends ContextAwareBase implements Configurator {
  private static final String OURS = "io.redoubt";

  /** It reports routine events, such as each failed attempt to reach a peer, as errors. */
  private static final String JRAFT = "com.alipay.sofa.jraft";

  @Override
  public ExecutionStatus configure(LoggerContext loggers) {
    LayoutWrappingEncoder<ILoggingEvent> encoder = new LayoutWrappingEncoder<>();
    encoder.setLayout(new LogLayout());
    encoder.setCharset(UTF_8);
    ConsoleAppender<ILoggingEvent> console = new ConsoleAppender<>();
    console.setContext(loggers);
    console.setEncoder(encoder);
    console.start();

    Logger root = loggers.getLogger(Logger.ROOT_LOGGER_NAME);
    root.addAppender(console);
    root.setLevel(Level.ERROR);
    setLevel(loggers, LogLevel.NOTICE);
    return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
  }

  /** Sets our level, and takes over {@code java.util.logging}, which gRPC uses. */
  static void start(LogLevel level) {
    setLevel((LoggerContext) LoggerFactory.getILoggerFactory(), level);
    LogManager.getLogManager().reset();
    java.util.logging.Logger root = java.util.logging.Logger.getLogger("");
    root.setLevel(java.util.logging.Level.SEVERE);
    root.addHandler(new Bridge());
  }

  private static void setLevel(LoggerContext loggers, LogLevel level) {
    loggers.getLogger(JRAFT).setLevel(level == LogLevel.DEBUG ? Level.INFO : Level.OFF);
    loggers
        .getLogger(OURS)
        .setLevel(
            switch (level) {
              case DEBUG, VERBOSE -> Level.DEBUG;
              case NOTICE -> Level.INFO;
              case WARNING -> Level.WARN;
            });
  }

  private static final class Bridge extends Handler {
    @Override
    public void publish(LogRecord event) {
      LoggerFactory.getLogger(String.valueOf(event.getLoggerName()))
          .error(new SimpleFormatter().formatMessage(event), event.getThrown());
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
  }
}
