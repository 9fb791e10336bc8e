package io.redoubt.it.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A process that writes to a log file and cannot outlive this JVM. */
public final class Child implements AutoCloseable {
  /** Kills the process {@code $0} when its input ends, as it does however this JVM dies. */
  private static final String WATCHDOG = "trap '' INT HUP TERM; read -r _; kill -KILL \"$0\"";

  private final Process process;
  private final Path log;
  private final long logStart;

  private Child(Process process, Path log, long logStart) {
    this.process = process;
    this.log = log;
    this.logStart = logStart;
  }

  /** Starts a program with extra environment variables, and appends its output to {@code log}. */
  public static Child start(List<String> command, Map<String, String> environment, Path log) {
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(Redirect.appendTo(log.toFile()));
    builder.environment().putAll(environment);
    try {
      long logStart = Files.exists(log) ? Files.size(log) : 0;
      Process process = builder.start();
      Process watchdog = shell(WATCHDOG, process);
      // The handle's kill leaves the pipe open, so the watchdog never signals a reused pid.
      var unused = process.onExit().thenRun(watchdog.toHandle()::destroyForcibly);
      return new Child(process, log, logStart);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs a program that must succeed, and returns what it printed. */
  public static String run(String... command) {
    Path scratch = Checkout.newRun("output");
    try (Child child = start(List.of(command), Map.of(), scratch.resolve("output"))) {
      if (child.awaitExit() != 0) {
        throw new IllegalStateException(String.join(" ", command) + " failed:\n" + child.output());
      }
      return child.output();
    } finally {
      Checkout.delete(scratch);
    }
  }

  public long pid() {
    return process.pid();
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  /** The processor time used so far. */
  public Duration cpuTime() {
    return process.info().totalCpuDuration().orElse(Duration.ZERO);
  }

  /** Fails with the process's output if it has ended. */
  public void checkAlive() {
    if (!isAlive()) {
      throw new IllegalStateException(
          "Exit code %d, see %s:%n%s".formatted(process.exitValue(), log, output()));
    }
  }

  /** SIGSTOP. */
  public void freeze() {
    signal("STOP");
  }

  /** SIGCONT. */
  public void thaw() {
    signal("CONT");
  }

  /** Sends SIGTERM and returns the exit code. */
  public int stop() {
    process.destroy();
    return awaitExit();
  }

  /** Sends SIGKILL and waits for the end. */
  public void kill() {
    process.destroyForcibly();
    awaitExit();
  }

  /** Waits for the process to end, and returns its exit code. */
  public int awaitExit() {
    return exitCodeOf(process);
  }

  /** What this process has printed so far. */
  public String output() {
    try (var in = Files.newInputStream(log)) {
      in.skipNBytes(logStart);
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    kill();
  }

  private void signal(String name) {
    checkAlive();
    try {
      if (exitCodeOf(shell("kill -" + name + " \"$0\"", process)) != 0) {
        throw new IllegalStateException("Could not send SIG" + name + " to " + pid());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Process shell(String script, Process target) throws IOException {
    return new ProcessBuilder("sh", "-c", script, Long.toString(target.pid())).start();
  }

  private static int exitCodeOf(Process process) {
    return process
        .onExit()
        .orTimeout(Poll.PATIENCE.toSeconds(), TimeUnit.SECONDS)
        .join()
        .exitValue();
  }
}
