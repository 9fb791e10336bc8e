package io.redoubt.server.transfer;

import java.io.PrintWriter;
import java.util.Locale;

/** A bar that is redrawn on a terminal, and elsewhere a line for each tenth. One thread uses it. */
public final class Progress {
  private static final int BAR_WIDTH = 30;

  private final PrintWriter out;
  private final boolean onTerminal;
  private String task = "";
  private String unit = "";
  private long total;
  private long done;
  private int shownPercent;

  public Progress(PrintWriter out, boolean onTerminal) {
    this.out = out;
    this.onTerminal = onTerminal;
  }

  /** {@code expected} may be an estimate. */
  void begin(String newTask, long expected, String newUnit) {
    task = newTask;
    unit = newUnit;
    total = expected;
    done = 0;
    show(0);
  }

  void advance(long count) {
    done += count;
    int percent = (int) Math.min(99, 100 * done / Math.max(1, total));
    if (onTerminal ? percent > shownPercent : percent / 10 > shownPercent / 10) {
      show(percent);
    }
  }

  /** Gives how much was done. */
  long end() {
    total = done;
    show(100);
    leaveLine();
    return done;
  }

  /** Lets other text follow a bar. */
  public void leaveLine() {
    if (onTerminal && !task.isEmpty()) {
      out.println();
    }
    task = "";
  }

  private void show(int percent) {
    shownPercent = percent;
    String figures = String.format(Locale.ROOT, "%3d%%  %,d of %,d %s", percent, done, total, unit);
    if (onTerminal) {
      int filled = BAR_WIDTH * percent / 100;
      String bar = "#".repeat(filled) + ".".repeat(BAR_WIDTH - filled);
      out.print("\r\033[K" + task + " [" + bar + "] " + figures);
    } else {
      out.println(task + " " + figures);
    }
    out.flush();
  }
}
