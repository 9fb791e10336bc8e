package io.redoubt.it.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.it.harness.Checkout;
import io.redoubt.it.harness.Child;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs {@code bin/redoubt} as a user would, with a small heap. */
final class Launcher {
  /** How a command ended. */
  record Ending(int exitCode, String output) {}

  private Launcher() {}

  static Child start(Map<String, String> variables, Object... arguments) {
    List<String> command = new ArrayList<>(List.of(Checkout.launcher().toString()));
    Arrays.stream(arguments).map(Object::toString).forEach(command::add);
    Map<String, String> environment = new HashMap<>(variables);
    environment.putIfAbsent("JAVA_OPTS", "-Xmx256m -XX:TieredStopAtLevel=1");
    return Child.start(command, environment, Checkout.newRun("cli").resolve("output.log"));
  }

  static Ending run(Object... arguments) {
    return run(Map.of(), arguments);
  }

  static Ending run(Map<String, String> variables, Object... arguments) {
    try (Child child = start(variables, arguments)) {
      return new Ending(child.awaitExit(), child.output());
    }
  }

  /** Checks for exit code 2 and a single line that holds all the words. */
  static void assertRefused(Ending ending, String... words) {
    assertThat(ending.output().lines())
        .singleElement()
        .asString()
        .startsWith("redoubt: ")
        .contains(words);
    assertThat(ending.exitCode()).isEqualTo(2);
  }
}
