package io.redoubt.it.harness;

import com.google.common.base.Splitter;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds installed programs. */
public final class Programs {
  private Programs() {}

  /** The path of a program of the JDK that runs this code. */
  public static String ofJdk(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name).toString();
  }

  /** Looks in {@code directory} if one is given, and otherwise on the PATH. */
  public static Optional<Path> find(String name, @Nullable String directory) {
    String places = directory != null ? directory : System.getenv().getOrDefault("PATH", "");
    return Splitter.on(File.pathSeparator)
        .splitToStream(places)
        .map(place -> Path.of(place, name).toAbsolutePath())
        .filter(Files::isExecutable)
        .findFirst();
  }
}
