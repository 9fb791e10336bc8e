package io.redoubt.server.cli;

import io.redoubt.server.Node;
import io.redoubt.server.NodeConfig;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Runs one node until a signal ends the JVM. */
@Command(
    name = "server",
    description = "Run one node.",
    footer =
        "%nEach option can also be a variable, such as REDOUBT_GRPC_PORT, or a line of the config file. The command line wins over variables, and variables over the file.")
final class ServerCommand implements Callable<Integer> {
  static final String SUPERVISED = "--supervised";

  /** The line by which a supervised node tells its parent that the cluster serves. */
  static final String READY = "ready";

  @SuppressWarnings("NullAway.Init") // Set by picocli.
  @Spec
  CommandSpec spec;

  @Mixin ServerOptions options = new ServerOptions();

  /**
   * Started by {@code dev}, which holds the other end of standard input for as long as it lives.
   */
  @Option(names = SUPERVISED, hidden = true)
  boolean supervised;

  @Override
  public Integer call() throws InterruptedException {
    Settings.fillIn(spec, System.getenv());
    NodeConfig config = options.toConfig();
    Logging.start(options.logLevel);
    if (supervised) {
      new Thread(ServerCommand::exitWithParent, "parent-watch").start();
    }
    Node node = Node.start(config);
    Runtime.getRuntime().addShutdownHook(new Thread(node::close, "shutdown"));
    node.awaitReady();
    if (supervised) {
      System.out.println(READY);
    }
    new CountDownLatch(1).await();
    return 0;
  }

  private static void exitWithParent() {
    try {
      System.in.transferTo(OutputStream.nullOutputStream());
    } catch (IOException e) {
      LoggerFactory.getLogger(ServerCommand.class).warn("Lost the parent process", e);
    }
    System.exit(0);
  }
}
