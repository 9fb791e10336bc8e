package io.redoubt.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A child process of {@code dev}, with a thread that copies its log and restarts it. */
final class DevNode {
  private static final Duration RESTART_PAUSE = Duration.ofSeconds(2);
  private static final Duration STOP_PATIENCE = Duration.ofSeconds(15);

  private final String id;
  private final List<String> command;
  private final Path log;
  private final PrintWriter out;
  private final Thread supervisor;
  private final CountDownLatch stopping = new CountDownLatch(1);
  private final CompletableFuture<Optional<String>> firstStart = new CompletableFuture<>();
  private volatile @Nullable Process process;

  DevNode(String id, List<String> command, Path log, PrintWriter out) {
    this.id = id;
    this.command = command;
    this.log = log;
    this.out = out;
    this.supervisor = new Thread(this::supervise, "supervise-" + id);
  }

  /** Tells {@code onFirstStart} why the first process failed, or nothing once it serves. */
  void start(Consumer<Optional<String>> onFirstStart) {
    var unused = firstStart.thenAccept(onFirstStart);
    supervisor.start();
  }

  long pid() {
    return requireNonNull(process).pid();
  }

  Path log() {
    return log;
  }

  /** Waits until the node will not be started again. */
  void awaitEnd() throws InterruptedException {
    supervisor.join();
  }

  synchronized void askToStop() {
    stopping.countDown();
    Process running = process;
    if (running != null) {
      // Process.destroy() would close the pipe, and lose the last lines of the log.
      running.toHandle().destroy();
    }
  }

  void awaitStop() {
    Uninterruptibles.joinUninterruptibly(supervisor, STOP_PATIENCE.toMillis(), MILLISECONDS);
    Process running = process;
    if (running != null) {
      running.destroyForcibly();
    }
  }

  private void supervise() {
    try {
      Files.createDirectories(log.getParent());
      for (Process child = launch(); child != null; child = launch()) {
        String lastLine = copyLog(child);
        int exitCode = child.waitFor();
        if (exitCode == Main.EXIT_REFUSED) {
          giveUp(lastLine.replaceFirst("^" + Main.ERROR_PREFIX, ""));
          return;
        }
        // Ctrl-C reaches the children too, perhaps first, so pause before calling this a death.
        if (stopping.await(RESTART_PAUSE.toMillis(), MILLISECONDS)) {
          return;
        }
        if (!firstStart.isDone()) {
          giveUp("it exited with code " + exitCode + "; see " + log);
          return;
        }
        out.printf(
            "%s (pid %d) exited with code %d; starting it again%n", id, child.pid(), exitCode);
      }
    } catch (IOException | InterruptedException e) {
      giveUp(e.toString());
    }
  }

  private synchronized @Nullable Process launch() throws IOException {
    if (stopping.getCount() == 0) {
      return null;
    }
    process = new ProcessBuilder(command).redirectErrorStream(true).start();
    return process;
  }

  /** Returns the last line, once the child has closed its output. */
  private String copyLog(Process child) throws IOException {
    String last = "";
    try (BufferedReader lines = child.inputReader(UTF_8);
        Writer file =
            Files.newBufferedWriter(log, StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        if (!line.equals(ServerCommand.READY)) {
          file.append(line).append('\n').flush();
          last = line;
        } else if (!firstStart.complete(Optional.empty())) {
          out.printf("%s is back as pid %d%n", id, child.pid());
        }
      }
    }
    return last;
  }

  private void giveUp(String reason) {
    String message = id + " cannot start: " + reason;
    if (!firstStart.complete(Optional.of(message))) {
      out.println(message);
    }
  }
}
