package io.redoubt.server.command.script;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.redoubt.server.command.CommandException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A script's optional first line, such as {@code #!lua flags=no-writes}. */
record Shebang(boolean isPresent, boolean noWrites, boolean allowsOom) {
  private static final Shebang ABSENT = new Shebang(false, false, false);
  private static final String OPTION = "flags=";

  /** The last three concern Redis's replicas and cluster, and change nothing here. */
  private static final Set<String> FLAGS =
      Set.of("no-writes", "allow-oom", "allow-stale", "no-cluster", "allow-cross-slot-keys");

  static Shebang parse(String source) {
    if (!source.startsWith("#!")) {
      return ABSENT;
    }
    int end = source.indexOf('\n');
    if (end < 0) {
      throw new CommandException("ERR Invalid script shebang");
    }
    List<String> words =
        Splitter.on(CharMatcher.anyOf(" \t\r"))
            .omitEmptyStrings()
            .splitToList(source.substring(0, end));
    check(words.get(0).equals("#!lua"), "Unexpected engine in script shebang: ", words.get(0));
    Set<String> flags = new HashSet<>();
    for (String word : words.subList(1, words.size())) {
      check(word.startsWith(OPTION), "Unknown lua shebang option: ", word);
      if (!word.equals(OPTION)) {
        for (String flag : Splitter.on(',').split(word.substring(OPTION.length()))) {
          check(FLAGS.contains(flag), "Unexpected flag in script shebang: ", flag);
          flags.add(flag);
        }
      }
    }
    return new Shebang(true, flags.contains("no-writes"), flags.contains("allow-oom"));
  }

  private static void check(boolean condition, String complaint, String word) {
    if (!condition) {
      throw new CommandException(Errors.oneLine("ERR " + complaint + word));
    }
  }
}
