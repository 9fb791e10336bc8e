package io.redoubt.server.cli;

import io.redoubt.server.cluster.StartupException;
import java.io.PrintWriter;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Runs a cluster of child processes on this machine. */
@Command(
    name = "dev",
    description = "Run a local cluster until Ctrl-C, and restart any node that dies.")
final class DevCommand implements Callable<Integer> {
  @SuppressWarnings("NullAway.Init") // Set by picocli.
  @Spec
  CommandSpec spec;

  @Option(
      names = "--nodes",
      paramLabel = "N",
      converter = Values.Count.class,
      description = "How many nodes (default: 3).")
  int nodeCount = 3;

  @Option(
      names = "--groups",
      paramLabel = "N",
      converter = Values.Count.class,
      description = "Raft groups of a new cluster, 1 to 64 (default: one for each node).")
  @Nullable Integer groups;

  @Option(
      names = "--port",
      paramLabel = "PORT",
      converter = Values.Port.class,
      description = "The first node's port for Redis clients; the others follow (default: 6379).")
  int firstPort = ServerOptions.DEFAULT_PORT;

  @Option(
      names = "--dir",
      paramLabel = "DIR",
      converter = Values.Location.class,
      description = "Where data and logs are kept (default: ./redoubt-dev).")
  Path directory = Path.of("redoubt-dev");

  @Override
  public Integer call() throws InterruptedException {
    Settings.fillIn(spec, System.getenv());
    int highestPort = firstPort + nodeCount - 1 + ServerOptions.HTTP_PORT_OFFSET;
    if (highestPort > Values.MAX_PORT) {
      throw new StartupException(
          "--port %d is too high: the nodes would need ports up to %d"
              .formatted(firstPort, highestPort));
    }
    PrintWriter out = spec.commandLine().getOut();
    List<DevNode> nodes = IntStream.range(0, nodeCount).mapToObj(i -> node(i, out)).toList();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(nodes), "shutdown"));
    out.printf("Starting %d node%s in %s%n", nodeCount, nodeCount == 1 ? "" : "s", directory);
    start(nodes);
    announce(nodes, out);
    // Unless a signal ends the JVM first, this returns when every node has refused to restart.
    for (DevNode node : nodes) {
      node.awaitEnd();
    }
    return Main.EXIT_REFUSED;
  }

  private DevNode node(int index, PrintWriter out) {
    Path home = directory.resolve(id(index));
    String peers =
        IntStream.range(0, nodeCount)
            .mapToObj(i -> id(i) + "=" + address(i, ServerOptions.PEER_PORT_OFFSET))
            .collect(Collectors.joining(","));
    List<String> command = javaCommand();
    command.addAll(List.of("server", ServerCommand.SUPERVISED));
    // Whatever differs between nodes is spelled out, so that no inherited variable can set it.
    command.addAll(List.of("--id", id(index)));
    command.addAll(List.of("--bind", ServerOptions.LOOPBACK));
    command.addAll(List.of("--port", port(index, 0)));
    command.addAll(List.of("--grpc-port", port(index, ServerOptions.GRPC_PORT_OFFSET)));
    command.addAll(List.of("--peer-port", port(index, ServerOptions.PEER_PORT_OFFSET)));
    command.addAll(List.of("--http-port", port(index, ServerOptions.HTTP_PORT_OFFSET)));
    command.addAll(List.of("--dir", home.resolve("data").toAbsolutePath().toString()));
    command.addAll(List.of("--peers", peers));
    if (groups != null) {
      command.addAll(List.of("--groups", groups.toString()));
    }
    return new DevNode(id(index), command, home.resolve("server.log"), out);
  }

  /** This JVM again. Unless the user chose a heap size, the nodes share what one would get. */
  private List<String> javaCommand() {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("-Xmx" + Runtime.getRuntime().maxMemory() / nodeCount / 1024 + "k");
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
    return command;
  }

  /** Fails as soon as any node does, since the others would wait for it for ever. */
  private static void start(List<DevNode> nodes) throws InterruptedException {
    BlockingQueue<Optional<String>> failures = new LinkedBlockingQueue<>();
    nodes.forEach(node -> node.start(failures::add));
    for (int started = 0; started < nodes.size(); started++) {
      Optional<String> failure = failures.take();
      if (failure.isPresent()) {
        throw new StartupException(failure.get());
      }
    }
  }

  private void announce(List<DevNode> nodes, PrintWriter out) {
    Table table = new Table("NODE", "REDIS", "GRPC", "PID", "LOG");
    for (int i = 0; i < nodeCount; i++) {
      DevNode node = nodes.get(i);
      table.add(
          id(i), address(i, 0), address(i, ServerOptions.GRPC_PORT_OFFSET), node.pid(), node.log());
    }
    out.printf("%n%s%nThe cluster is ready. Try:%n", table);
    out.printf("  redis-cli -p %d set city Oslo%n", firstPort);
    out.printf("  bin/redoubt status --address %s%n", address(0, ServerOptions.GRPC_PORT_OFFSET));
    out.printf(
        "  kill -9 %d    # the node comes back, and nothing is lost%n",
        nodes.get(nodeCount - 1).pid());
    out.printf("The status page is at http://%s/%n", address(0, ServerOptions.HTTP_PORT_OFFSET));
    out.println("Ctrl-C stops the cluster and keeps its data.");
  }

  private static void stop(List<DevNode> nodes) {
    nodes.forEach(DevNode::askToStop);
    nodes.forEach(DevNode::awaitStop);
  }

  private static String id(int index) {
    return "n" + (index + 1);
  }

  private String port(int index, int offset) {
    return Integer.toString(firstPort + index + offset);
  }

  private String address(int index, int offset) {
    return ServerOptions.LOOPBACK + ":" + port(index, offset);
  }
}
