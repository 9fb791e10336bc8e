package io.redoubt.it.compat;

import com.google.common.base.Splitter;
import io.redoubt.it.harness.Checkout;
import io.redoubt.it.harness.RespClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A script with one server's replies. As text, each line is a command, a tab and the reply. */
record Transcript(Script script, List<String> replies) {
  private static final String HEADING = "== ";
  private static final int DIFFERENCES_SHOWN = 8;

  static List<Transcript> parse(List<String> text) {
    List<Transcript> all = new ArrayList<>();
    for (String line : text) {
      if (line.startsWith(HEADING)) {
        Script script = new Script(line.substring(HEADING.length()), new ArrayList<>());
        all.add(new Transcript(script, new ArrayList<>()));
      } else {
        List<String> columns = Splitter.on('\t').splitToList(line);
        all.get(all.size() - 1).script.lines().add(columns.get(0));
        all.get(all.size() - 1).replies.add(columns.get(1));
      }
    }
    return all;
  }

  /** Runs the script on a connection, and fails with the first replies that differ from these. */
  void assertRepeatedBy(RespClient client) {
    List<String> actual = Probe.run(script, client).replies;
    List<Integer> differing =
        IntStream.range(0, replies.size())
            .filter(i -> !Normaliser.agree(replies.get(i), actual.get(i)))
            .boxed()
            .toList();
    if (!differing.isEmpty()) {
      throw new AssertionError(
          differing.stream()
              .limit(DIFFERENCES_SHOWN)
              .map(
                  i ->
                      "  #%d %s%n    Redis: %s%n    found: %s%n"
                          .formatted(i, script.lines().get(i), replies.get(i), actual.get(i)))
              .collect(
                  Collectors.joining(
                      "",
                      "%s: %d replies differ. All of Redis's are in %s%n"
                          .formatted(script, differing.size(), save()),
                      "")));
    }
  }

  String text() {
    return IntStream.range(0, replies.size())
        .mapToObj(i -> script.lines().get(i) + "\t" + replies.get(i) + "\n")
        .collect(Collectors.joining("", HEADING + script + "\n", ""));
  }

  private Path save() {
    try {
      return Files.writeString(
          Checkout.runs().resolve(script.name().replaceAll("\\W+", "-") + ".txt"), text());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public String toString() {
    return script.name();
  }
}
