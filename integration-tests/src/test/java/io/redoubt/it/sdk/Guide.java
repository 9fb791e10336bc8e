package io.redoubt.it.sdk;

import io.redoubt.it.harness.Checkout;
import io.redoubt.it.harness.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** A page of the manual whose examples are run. */
final class Guide {
  private final String page;

  Guide(String name) throws IOException {
    page = Files.readString(Checkout.root().resolve("docs").resolve(name));
  }

  List<String> blocks(String language) {
    Pattern block = Pattern.compile("```" + language + "\n(.*?)```", Pattern.DOTALL);
    return block.matcher(page).results().map(match -> match.group(1)).toList();
  }

  /** Compiles and runs the class {@code Example}, and returns what it printed. */
  static String run(String source, Path scratch) throws IOException {
    Path file = Files.writeString(scratch.resolve("Example.java"), source);
    return Child.run(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-Xmx256m",
        "-XX:TieredStopAtLevel=1",
        "-cp",
        System.getProperty("java.class.path"),
        file.toString());
  }
}
