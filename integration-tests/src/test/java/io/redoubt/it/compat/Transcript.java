package io.redoubt.it.compat;

import com.google.common.base.Splitter;
import io.redoubt.it.harness.RespClient;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A script with one server's replies. As text, each line is a command, a tab and the reply. */
record Transcript(Script script, List<String> replies) {
  private static final String HEADING = "== ";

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

  /** Runs the script on a connection, and fails at the first reply that differs from these. */
  void assertRepeatedBy(RespClient client) {
    List<String> actual = Probe.run(script, client).replies;
    for (int i = 0; i < replies.size(); i++) {
      if (!actual.get(i).equals(replies.get(i))) {
        throw new AssertionError(
            "%s: %s%n  Redis: %s%n  found: %s%nafter these commands:%n%s"
                .formatted(script, script.lines().get(i), replies.get(i), actual.get(i), text(i)));
      }
    }
  }

  String text() {
    return text(replies.size());
  }

  private String text(int commands) {
    return IntStream.range(0, commands)
        .mapToObj(i -> script.lines().get(i) + "\t" + replies.get(i) + "\n")
        .collect(Collectors.joining("", HEADING + script + "\n", ""));
  }

  @Override
  public String toString() {
    return script.name();
  }
}
