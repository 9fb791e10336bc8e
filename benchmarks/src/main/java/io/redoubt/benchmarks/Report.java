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
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** The results as Markdown. */
final class Report {
  private static final String NO_VERDICT = "| | | |";

  private final PrintStream out;
  private final List<String> lines = new ArrayList<>();
  private final List<String> skipped = new ArrayList<>();
  private double idleCores;

  Report(PrintStream out) {
    this.out = out;
  }

  /** The best peer shares a line with our figure, and the other peers follow. */
  void add(Row row, Row.Result result) {
    Unit unit = row.unit();
    double ours = median(result.ours()).figure();
    ToDoubleFunction<Row.Peer> ratio = peer -> unit.compare(ours, median(peer.samples()).figure());
    List<Row.Peer> peers =
        result.peers().stream()
            .sorted(comparingDouble(peer -> sign(unit) * ratio.applyAsDouble(peer)))
            .toList();
    String start = "| " + row.work() + " | " + cell(unit, result.ours());
    if (peers.isEmpty()) {
      lines.add(start + " | | | | | | |");
    }
    for (int i = 0; i < peers.size(); i++) {
      Row.Peer peer = peers.get(i);
      String figure = peer.name() + " | " + cell(unit, peer.samples());
      String shown = unit.showComparison(ratio.applyAsDouble(peer));
      lines.add(
          i == 0
              ? format(
                  "%s | %s | **%s** %s",
                  start, figure, shown, verdict(row, ratio.applyAsDouble(peer)))
              : format("| | | %s | %s %s", figure, shown, NO_VERDICT));
    }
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
            "- Rates and pauses are the median of %d alternating rounds of %d s (%d s in lock rows),"
                + " with that round's p50 / p99 and the errors of all rounds. %,d keys, %d-byte"
                + " values. The idle sides used at most %.0f%% of a core.",
            method.rounds(),
            method.round(Method.Pace.FULL).toSeconds(),
            method.round(Method.Pace.BRISK).toSeconds(),
            Data.KEYS.size(),
            Data.VALUE.length(),
            100 * idleCores));
    out.println("- Servers and load share one machine: " + hardware() + ".");
    out.println("- Java " + Runtime.version() + ", nodes with `" + tools.javaOptions + "`.");
    tools.versions().forEach(version -> out.println("- " + version));
  }

  /** The last three columns. */
  private static String verdict(Row row, double ratio) {
    Row.Target target = row.target();
    if (target == null) {
      return NO_VERDICT;
    }
    String bound = row.unit().moreIsBetter ? "" : "at most ";
    String reached = reached(target, sign(row.unit()), ratio);
    return format("| %s | %s | %s |", bound + target.floor(), bound + target.goal(), reached);
  }

  private static String reached(Row.Target target, int sign, double ratio) {
    if (sign * ratio >= sign * target.goal()) {
      return "goal";
    }
    return sign * ratio >= sign * target.floor() ? "floor" : "no";
  }

  private static int sign(Unit unit) {
    return unit.moreIsBetter ? 1 : -1;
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
