package io.redoubt.server.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.grpc.StatusRuntimeException;
import io.redoubt.proto.v1.Result;
import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.server.cluster.StartupException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import picocli.CommandLine.Command;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Gives a {@link Shell} its commands: from the arguments, a terminal or a pipe. */
@Command(
    name = "cli",
    description = "Run Redis commands: one, those on standard input, or in a shell.",
    modelTransformer = CliCommand.OptionsFirst.class)
final class CliCommand implements Callable<Integer> {
  private static final long CONNECT_TIMEOUT_SECONDS = 10;

  @SuppressWarnings("NullAway.Init") // Set by picocli.
  @Spec
  CommandSpec spec;

  @Mixin Connection connection = new Connection();

  @Option(
      names = {"-n", "--database"},
      paramLabel = "N",
      converter = Values.Database.class,
      description = "The database to begin in, 0 to 15 (default: 0).")
  int database;

  @Option(names = "--raw", description = "Print values as they are, one on each line, for scripts.")
  boolean raw;

  @Option(
      names = "--history-file",
      paramLabel = "FILE",
      converter = Values.Location.class,
      description = "Where the shell keeps its history (default: ~/.redoubt_history).")
  Path historyFile = Path.of(System.getProperty("user.home"), ".redoubt_history");

  @Parameters(paramLabel = "COMMAND", description = "One command and its arguments.")
  List<String> words = new ArrayList<>();

  @Override
  public Integer call() {
    Settings.fillIn(spec, System.getenv());
    Logging.start(LogLevel.WARNING);
    try {
      // Commands have no deadline, since they may wait, so this is what finds a silent address.
      Result names =
          Shell.execute(
              connection.store().withDeadlineAfter(CONNECT_TIMEOUT_SECONDS, SECONDS),
              0,
              Args.ofText("COMMAND", "LIST"));
      Shell shell = new Shell(connection, database, raw, System.out, this::complain);
      return run(shell, names) ? 0 : Main.EXIT_UNHEALTHY;
    } catch (StatusRuntimeException e) {
      complain(connection.explain(e.getStatus()));
      return Main.EXIT_UNHEALTHY;
    } catch (IOException e) {
      throw new StartupException("Cannot read commands: " + e, e);
    } finally {
      connection.close();
    }
  }

  @SuppressWarnings("SystemConsoleNull") // Where it is never null, JLine copes with a pipe.
  private boolean run(Shell shell, Result names) throws IOException {
    if (!words.isEmpty()) {
      shell.run(Args.ofText(words.toArray(String[]::new)));
    } else if (System.console() == null) {
      readPipe(shell);
    } else {
      converse(
          shell,
          names.getArray().getItemsList().stream()
              .map(name -> name.getBulk().toStringUtf8())
              .toList());
      return true;
    }
    return !shell.hasFailed();
  }

  /** One character for each byte, so that any bytes pass unchanged. */
  private static void readPipe(Shell shell) throws IOException {
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, ISO_8859_1));
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      // After a command of unknown outcome, the next could overtake it.
      if (shell.run(Bytes.wrap(line.getBytes(ISO_8859_1))) != Shell.Outcome.ANSWERED) {
        return;
      }
    }
  }

  private void converse(Shell shell, List<String> commandNames) throws IOException {
    try (Terminal terminal = TerminalBuilder.builder().dumb(true).build()) {
      Prompt prompt = new Prompt(terminal, historyFile, commandNames);
      String line = prompt.read(shell.prompt());
      while (line != null && shell.run(Bytes.utf8(line)) != Shell.Outcome.QUIT) {
        line = prompt.read(shell.prompt());
      }
    }
  }

  private void complain(String message) {
    Main.complain(spec.commandLine(), message);
  }

  /** All that follows the command's name belongs to it, as the -1 of LRANGE does. */
  static final class OptionsFirst implements IModelTransformer {
    @Override
    public CommandSpec transform(CommandSpec command) {
      command.parser().stopAtPositional(true);
      return command;
    }
  }
}
