package io.redoubt.it.harness;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;

/** Shifts the wall clock of a process with libfaketime. Its monotonic clock stays real. */
public final class FakeClock {
  private static final String PROGRAM = "faketime";

  private final Path file;

  /** The process reads its offset from {@code file}, once a second. */
  FakeClock(Path file) {
    this.file = file;
    set(Duration.ZERO);
  }

  public static boolean isInstalled() {
    return System.getProperty("os.name").equals("Linux")
        && Programs.find(PROGRAM, null).isPresent();
  }

  Map<String, String> environment() {
    return Map.of(
        "LD_PRELOAD", Child.run(PROGRAM, "-m", "-f", "+0", "printenv", "LD_PRELOAD").strip(),
        "FAKETIME_TIMESTAMP_FILE", file.toString(),
        "FAKETIME_CACHE_DURATION", "1",
        "FAKETIME_DONT_FAKE_MONOTONIC", "1",
        // With this workaround for old C libraries, a JVM's timed waits return at once.
        "FAKETIME_FORCE_MONOTONIC_FIX", "0");
  }

  /** Sets how far the clock is ahead of the real one, in whole seconds. */
  public void set(Duration offset) {
    try {
      Path draft = file.resolveSibling(file.getFileName() + ".new");
      Files.move(
          Files.writeString(draft, "%+d%n".formatted(offset.toSeconds())), file, ATOMIC_MOVE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
