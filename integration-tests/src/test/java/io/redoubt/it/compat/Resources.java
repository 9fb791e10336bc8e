package io.redoubt.it.compat;

import io.redoubt.it.harness.Checkout;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The text files of this package, read from the source tree, where one is also written. */
final class Resources {
  private Resources() {}

  static Path path(String name) {
    return Checkout.root().resolve("integration-tests/src/test/resources/compat").resolve(name);
  }

  /** Leaves out comments and blank lines. */
  static List<String> lines(String name) {
    try (Stream<String> lines = Files.lines(path(name))) {
      return lines.filter(line -> !line.isBlank() && !line.startsWith("#")).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
