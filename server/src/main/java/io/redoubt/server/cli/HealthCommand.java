package io.redoubt.server.cli;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.grpc.StatusRuntimeException;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.health.v1.HealthGrpc;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Asks gRPC's health service, which needs no password. */
@Command(name = "health", description = "Exit with 0 if a node is ready, and otherwise with 1.")
final class HealthCommand implements Callable<Integer> {
  private static final long TIMEOUT_SECONDS = 10;

  @SuppressWarnings("NullAway.Init") // Set by picocli.
  @Spec
  CommandSpec spec;

  @Mixin Connection connection = new Connection();

  @Override
  public Integer call() {
    Settings.fillIn(spec, System.getenv());
    Logging.start(LogLevel.WARNING);
    try {
      ServingStatus status =
          HealthGrpc.newBlockingStub(connection.channel())
              .withDeadlineAfter(TIMEOUT_SECONDS, SECONDS)
              .check(HealthCheckRequest.getDefaultInstance())
              .getStatus();
      if (status == ServingStatus.SERVING) {
        spec.commandLine().getOut().println("ready");
        return 0;
      }
      Main.complain(spec.commandLine(), connection.address + " is not ready");
    } catch (StatusRuntimeException e) {
      Main.complain(spec.commandLine(), connection.explain(e.getStatus()));
    } finally {
      connection.close();
    }
    return Main.EXIT_UNHEALTHY;
  }
}
