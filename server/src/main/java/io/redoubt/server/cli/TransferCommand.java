package io.redoubt.server.cli;

import com.google.errorprone.annotations.FormatMethod;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.redoubt.server.transfer.Nodes;
import io.redoubt.server.transfer.Progress;
import io.redoubt.server.transfer.TransferException;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;
import redis.clients.jedis.exceptions.JedisException;

/** What backup, restore and import share: the connection, the progress bar, and how they fail. */
abstract class TransferCommand implements Callable<Integer> {
  static final String FLUSH = "First remove all of the cluster's keys, if it has any.";

  @SuppressWarnings("NullAway.Init") // Set by picocli.
  @Spec
  CommandSpec spec;

  @Mixin Connection connection = new Connection();

  /** Gives the exit code. */
  abstract int run(Nodes nodes, Progress progress) throws IOException;

  @Override
  public final Integer call() {
    Settings.fillIn(spec, System.getenv());
    Logging.start(LogLevel.WARNING);
    Progress progress = new Progress(spec.commandLine().getErr(), Ansi.AUTO.enabled());
    String problem;
    try (Connection open = connection) {
      return run(new Nodes(open.address, open::channel), progress);
    } catch (TransferException e) {
      problem = String.valueOf(e.getMessage());
    } catch (StatusRuntimeException e) {
      Status status = e.getStatus();
      boolean fromNode =
          status.getCode() == Status.Code.ABORTED || status.getCode() == Status.Code.INTERNAL;
      problem = fromNode ? String.valueOf(status.getDescription()) : connection.explain(status);
    } catch (JedisException e) {
      problem = "cannot read the source: " + e.getMessage();
    } catch (IOException e) {
      problem = "cannot use the file: " + e.getClass().getSimpleName() + " " + e.getMessage();
    }
    progress.leaveLine();
    Main.complain(spec.commandLine(), problem);
    return Main.EXIT_UNHEALTHY;
  }

  @FormatMethod
  final void say(String format, Object... arguments) {
    PrintWriter out = spec.commandLine().getOut();
    out.println(OneLine.of(String.format(Locale.ROOT, format, arguments)));
  }
}
