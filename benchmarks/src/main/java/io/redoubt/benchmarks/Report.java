package io.redoubt.benchmarks;

import static java.util.Comparator.comparingDouble;

import com.google.errorprone.annotations.FormatMethod;
import com.sun.management.OperatingSystemMXBean;
import io.redoubt.benchmarks.Row.Unit;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The results as Markdown. */
final class Report {
  private final PrintStream out;
  private final List<String> lines = new ArrayList<>();
  private final List<String> skipped = new ArrayList<>();
  private double idleCores;

  Report(PrintStream out) {
    this.out = out;
  }

  void add(Row row, Row.Result result) {
    double ratio =
        row.unit().compare(median(result.ours()).figure(), median(result.peer()).figure());
    String bound = row.unit().moreIsBetter ? "" : "at most ";
    lines.add(
        format(
            "| %s | %s | %s | %s | **%s** | %s | %s | %s |",
            row.work(),
            cell(row.unit(), result.ours()),
            result.peerName(),
            cell(row.unit(), result.peer()),
            row.unit().showComparison(ratio),
            bound + row.floor(),
            bound + row.goal(),
            reached(row, ratio)));
    idleCores = Math.max(idleCores, result.idleCores());
  }

  void skip(Row row, Tools.MissingException reason) {
    skipped.add("- Skipped `" + row.name() + "`. " + reason.getMessage() + ".");
  }

  void print(Method method, Tools tools) {
    out.println("| Work | Redoubt | Peer | Peer's figure | Ratio | Floor | Goal | Reached |");
    out.println("|---|---|---|---|---|---|---|---|");
    lines.forEach(out::println);
    out.println();
    skipped.forEach(out::println);
    out.println(
        format(
            "- Rates and pauses are the median of %d alternating rounds of %d s, with that round's p50 / p99 and the"
                + " errors of all rounds. %,d keys, %d-byte values. The idle side used at most"
                + " %.0f%% of a core.",
            method.rounds(),
            method.round().toSeconds(),
            Data.KEYS.size(),
            Data.VALUE.length(),
            100 * idleCores));
    out.println("- Servers and load share one machine: " + hardware() + ".");
    out.println("- Java " + Runtime.version() + ", nodes with `" + tools.javaOptions + "`.");
    tools.versions().forEach(version -> out.println("- " + version));
  }

  private static String reached(Row row, double ratio) {
    int sign = row.unit().moreIsBetter ? 1 : -1;
    if (sign * ratio >= sign * row.goal()) {
      return "goal";
    }
    return sign * ratio >= sign * row.floor() ? "floor" : "no";
  }

  private static String cell(Unit unit, List<Sample> samples) {
    Sample median = median(samples);
    String cell = unit.show(median.figure());
    Sample.Latency latency = median.latency();
    if (latency != null) {
      cell += format(" (%.2f / %.2f ms)", latency.p50Millis(), latency.p99Millis());
    }
    if (!median.remark().isEmpty()) {
      cell += " (" + median.remark() + ")";
    }
    long errors = samples.stream().mapToLong(Sample::errors).sum();
    return errors > 0 || unit == Unit.MILLISECONDS ? cell + format(", %,d errors", errors) : cell;
  }

  /** Of an even number, the upper of the middle two. */
  private static Sample median(List<Sample> samples) {
    return samples.stream()
        .sorted(comparingDouble(Sample::figure))
        .toList()
        .get(samples.size() / 2);
  }

  private static String hardware() {
    OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    return format(
        "%d cores (%s), %.0f GiB, %s %s",
        system.getAvailableProcessors(),
        processorModel(system.getArch()),
        (double) system.getTotalMemorySize() / (1 << 30),
        system.getName(),
        system.getVersion());
  }

  private static String processorModel(String otherwise) {
    try (Stream<String> lines = Files.lines(Path.of("/proc/cpuinfo"))) {
      return lines
          .filter(line -> line.startsWith("model name"))
          .map(line -> line.substring(line.indexOf(':') + 1).strip())
          .findFirst()
          .orElse(otherwise);
    } catch (IOException notLinux) {
      return otherwise;
    }
  }

  @FormatMethod
  private static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }
}
