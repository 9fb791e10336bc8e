package io.redoubt.server.cli;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.net.HostAndPort;
import io.grpc.Status;
import io.redoubt.proto.v1.ClusterMap;
import io.redoubt.proto.v1.GetClusterMapRequest;
import io.redoubt.proto.v1.GetClusterMapResponse;
import io.redoubt.proto.v1.GetNodeStatusRequest;
import io.redoubt.proto.v1.GetNodeStatusResponse;
import io.redoubt.proto.v1.StoreGrpc;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Asks one node for the map, and then every node about itself. */
@Command(name = "status", description = "Show the nodes and groups of a running cluster.")
final class StatusCommand implements Callable<Integer> {
  private static final long MAP_TIMEOUT_SECONDS = 10;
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
      GetClusterMapResponse seed =
          stub(connection.address, MAP_TIMEOUT_SECONDS)
              .getClusterMap(GetClusterMapRequest.getDefaultInstance())
              .get();
      StatusReport report = new StatusReport(seed.getMap(), askMembers(seed));
      spec.commandLine().getOut().printf("%s", report);
      List<String> leaderless = report.groupsWithoutLeader();
      return leaderless.isEmpty() ? 0 : fail("no leader for " + String.join(", ", leaderless));
    } catch (ExecutionException e) {
      return fail(connection.explain(Status.fromThrowable(e)));
    } finally {
      connection.close();
    }
  }

  /** The status of each member that answers, by id. */
  private Map<String, GetNodeStatusResponse> askMembers(GetClusterMapResponse seed)
      throws InterruptedException {
    List<Future<GetNodeStatusResponse>> asked =
        seed.getMap().getMembersList().stream()
            .flatMap(member -> addressesOf(member, seed))
            .<Future<GetNodeStatusResponse>>map(
                target ->
                    stub(target, NODE_TIMEOUT_SECONDS)
                        .getNodeStatus(GetNodeStatusRequest.getDefaultInstance()))
            .toList();
    Map<String, GetNodeStatusResponse> answers = new HashMap<>();
    for (Future<GetNodeStatusResponse> question : asked) {
      try {
        GetNodeStatusResponse answer = question.get();
        answers.putIfAbsent(answer.getId(), answer);
      } catch (ExecutionException e) {
        // The report shows a member without an answer as down.
      }
    }
    return answers;
  }

  /** Which of a member's addresses works depends on where this command runs. */
  private Stream<HostAndPort> addressesOf(ClusterMap.Member member, GetClusterMapResponse seed) {
    if (member.getId().equals(seed.getAnsweredBy())) {
      return Stream.of(connection.address);
    }
    return Stream.of(member.getGrpcAddress(), member.getExternalGrpcAddress())
        .filter(address -> !address.isEmpty())
        .map(HostAndPort::fromString);
  }

  private StoreGrpc.StoreFutureStub stub(HostAndPort target, long timeoutSeconds) {
    return StoreGrpc.newFutureStub(connection.channel(target))
        .withDeadlineAfter(timeoutSeconds, SECONDS);
  }

  private int fail(String message) {
    Main.complain(spec.commandLine(), message);
    return Main.EXIT_UNHEALTHY;
  }
}
