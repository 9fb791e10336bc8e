package io.redoubt.it.harness;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;

/** The source tree that holds the working directory, and scratch space inside it. */
public final class Checkout {
  private Checkout() {}

  public static Path root() {
    return Stream.iterate(Path.of("").toAbsolutePath(), Objects::nonNull, Path::getParent)
        .filter(directory -> Files.isDirectory(directory.resolve("integration-tests")))
        .findFirst()
        .orElseThrow(() -> new IllegalStateException("Run this inside a Redoubt checkout"));
  }

  public static Path launcher() {
    return root().resolve("bin/redoubt");
  }

  /** Where the logs of all servers stay until {@code mvn clean}. */
  public static Path runs() {
    return root().resolve("target/runs");
  }

  /** Makes a fresh directory under {@link #runs}. */
  public static Path newRun(String name) {
    try {
      return Files.createTempDirectory(Files.createDirectories(runs()), name + "-");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Deletes a directory with all that it holds, if it exists. */
  public static void delete(Path directory) {
    try {
      if (Files.exists(directory)) {
        MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
