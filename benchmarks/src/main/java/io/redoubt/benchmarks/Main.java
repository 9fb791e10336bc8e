package io.redoubt.benchmarks;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line. The report goes to standard output, and progress to standard error. */
@Command(
    name = "benchmarks/run",
    description = "Measures Redoubt beside its peers on this machine, and prints a Markdown table.",
    footer = "With --jmh alone, it times operations on small and large collections instead.",
    sortOptions = false,
    showDefaultValues = true)
public final class Main implements Callable<Integer> {
  @Parameters(
      paramLabel = "ROW",
      defaultValue = ".*",
      description = "Names of rows, or regular expressions such as 'one-.*'.")
  private List<Pattern> patterns = List.of();

  @Option(names = "--list", description = "Names the rows and runs nothing.")
  private boolean list;

  @Option(names = "--rounds", description = "Rounds for each side. The median counts.")
  private int rounds = 3;

  @Option(
      names = "--seconds",
      description = "The length of a round. Otherwise 5, and 2 in the lock rows.",
      showDefaultValue = CommandLine.Help.Visibility.NEVER)
  private @Nullable Integer seconds;

  @Option(names = "--warm-up", description = "The most seconds to wait for a figure to level off.")
  private int warmUpSeconds = 60;

  @Option(
      names = "--rest",
      description = "The most seconds to wait for idle servers before a round.")
  private int restSeconds = 20;

  @Option(names = "--alone", description = "Leaves the peers out of timed rows, for profiling.")
  private boolean alone;

  @Mixin private final Tools tools = new Tools();

  @SuppressWarnings("UnusedVariable") // Picocli acts on it.
  @Option(names = "--help", usageHelp = true, description = "Shows this text.")
  private boolean help;

  public static void main(String[] args) {
    System.exit(new CommandLine(new Main()).execute(args));
  }

  @Override
  public Integer call() {
    if (rounds < 1 || (seconds != null && seconds < 1) || restSeconds < 1 || warmUpSeconds < 0) {
      return refuse("--rounds, --seconds and --rest must be at least 1, and --warm-up at least 0");
    }
    for (Pattern pattern : patterns) {
      if (Rows.ALL.stream().map(Row::name).noneMatch(pattern.asMatchPredicate())) {
        return refuse("No row matches '" + pattern + "'; --list names them");
      }
    }
    List<Row> rows =
        Rows.ALL.stream()
            .filter(row -> patterns.stream().anyMatch(p -> p.matcher(row.name()).matches()))
            .toList();
    if (list) {
      rows.forEach(row -> System.out.printf("%-22s %s%n", row.name(), row.work()));
    } else {
      measure(rows);
    }
    return 0;
  }

  private void measure(List<Row> rows) {
    Method method =
        new Method(
            rounds,
            seconds == null ? null : Duration.ofSeconds(seconds),
            Duration.ofSeconds(warmUpSeconds),
            Duration.ofSeconds(restSeconds),
            alone);
    Report report = new Report(System.out);
    try (Stage stage = new Stage(tools)) {
      for (Row row : rows) {
        try {
          report.add(row, row.trial().run(row, method, stage));
        } catch (Tools.MissingException missing) {
          report.skip(row, missing);
        }
      }
    } finally {
      report.print(method, tools);
    }
  }

  private static int refuse(String problem) {
    System.err.println(problem);
    return CommandLine.ExitCode.USAGE;
  }
}
