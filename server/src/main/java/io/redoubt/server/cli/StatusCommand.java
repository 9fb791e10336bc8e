package io.redoubt.server.cli;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.grpc.ManagedChannel;
import io.grpc.StatusRuntimeException;
import io.redoubt.proto.v1.GetNodeStatusRequest;
import io.redoubt.proto.v1.GetNodeStatusResponse;
import io.redoubt.proto.v1.StoreGrpc;
import io.redoubt.server.transfer.Nodes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Asks one node for the map, and then every node about itself. */
@Command(name = "status", description = "Show the nodes and groups of a running cluster.")
final class StatusCommand implements Callable<Integer> {
  private static final long NODE_TIMEOUT_SECONDS = 3;

  @SuppressWarnings("NullAway.Init") // Set by picocli.
  @Spec
  CommandSpec spec;

  @Mixin Connection connection = new Connection();

  @Override
  public Integer call() throws InterruptedException {
    Settings.fillIn(spec, System.getenv());
    Logging.start(LogLevel.WARNING);
    try {
      Nodes nodes = new Nodes(connection.address, connection::channel);
      StatusReport report = new StatusReport(nodes.map(), askMembers(nodes));
      spec.commandLine().getOut().printf("%s", report);
      List<String> leaderless = report.groupsWithoutLeader();
      return leaderless.isEmpty() ? 0 : fail("no leader for " + String.join(", ", leaderless));
    } catch (StatusRuntimeException e) {
      return fail(connection.explain(e.getStatus()));
    } finally {
      connection.close();
    }
  }

  /** The status of each member that answers, by id. */
  private static Map<String, GetNodeStatusResponse> askMembers(Nodes nodes)
      throws InterruptedException {
    List<CompletableFuture<Optional<ManagedChannel>>> searches =
        nodes.map().getMembersList().stream()
            .map(member -> nodes.find(member.getId(), NODE_TIMEOUT_SECONDS))
            .toList();
    List<Future<GetNodeStatusResponse>> asked =
        searches.stream()
            .flatMap(search -> search.join().stream())
            .map(StatusCommand::ask)
            .toList();
    Map<String, GetNodeStatusResponse> answers = new HashMap<>();
    for (Future<GetNodeStatusResponse> question : asked) {
      try {
        GetNodeStatusResponse answer = question.get();
        answers.put(answer.getId(), answer);
      } catch (ExecutionException e) {
        // The report shows a member without an answer as down.
      }
    }
    return answers;
  }

  private static Future<GetNodeStatusResponse> ask(ManagedChannel node) {
    return StoreGrpc.newFutureStub(node)
        .withDeadlineAfter(NODE_TIMEOUT_SECONDS, SECONDS)
        .getNodeStatus(GetNodeStatusRequest.getDefaultInstance());
  }

  private int fail(String message) {
    Main.complain(spec.commandLine(), message);
    return Main.EXIT_UNHEALTHY;
  }
}
