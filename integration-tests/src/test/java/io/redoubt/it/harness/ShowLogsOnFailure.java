package io.redoubt.it.harness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestWatcher;

/** Prints the end of each server log that grew during a failed test. Applies to every test. */
public final class ShowLogsOnFailure implements BeforeEachCallback, TestWatcher {
  private static final int LINES = 40;

  private long testStartMillis;

  @Override
  public void beforeEach(ExtensionContext context) throws IOException {
    Files.createDirectories(Checkout.runs());
    testStartMillis = System.currentTimeMillis();
  }

  @Override
  public void testFailed(ExtensionContext context, Throwable cause) {
    try (Stream<Path> files = Files.walk(Checkout.runs(), 2)) {
      for (Path log : files.filter(this::grewDuringTest).sorted().toList()) {
        List<String> lines = Files.readAllLines(log, ISO_8859_1);
        System.err.println("==> " + log);
        lines.stream().skip(Math.max(0, lines.size() - LINES)).forEach(System.err::println);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private boolean grewDuringTest(Path file) {
    return file.toString().endsWith(".log") && file.toFile().lastModified() >= testStartMillis;
  }
}
