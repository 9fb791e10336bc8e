package io.redoubt.server.grpc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.grpc.BindableService;
import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.health.v1.HealthGrpc;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContext;
import io.grpc.protobuf.services.HealthStatusManager;
import io.grpc.protobuf.services.ProtoReflectionServiceV1;
import io.grpc.util.MutableHandlerRegistry;
import io.redoubt.proto.auth.PasswordHeader;
import io.redoubt.proto.v1.StoreGrpc;
import io.redoubt.raft.transport.EventLoops;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.MessageDigest;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The clients' gRPC port, with health and reflection. Only health works without the password. */
public final class GrpcServer implements AutoCloseable {
  private static final int MAX_MESSAGE_BYTES = 4 << 20;
  private static final long DRAIN_MILLIS = 500;
  private static final int MAX_CALLS_PER_CONNECTION = 256;

  private final EventLoops loops = new EventLoops("grpc", EventLoops.defaultThreads());
  private final MutableHandlerRegistry services = new MutableHandlerRegistry();
  private final HealthStatusManager health = new HealthStatusManager();
  private final byte @Nullable [] expectedHeader;
  private final Server server;
  private volatile boolean starting = true;

  /** Binds the port. Calls get UNAVAILABLE until {@link #serve}. */
  public GrpcServer(InetSocketAddress address, @Nullable String password, @Nullable SslContext tls)
      throws IOException {
    expectedHeader = password == null ? null : PasswordHeader.valueFor(password).getBytes(UTF_8);
    setServing(false);
    services.addService(new StoreGrpc.StoreImplBase() {});
    try {
      server =
          loops
              .server(address)
              .sslContext(tls)
              .maxInboundMessageSize(MAX_MESSAGE_BYTES)
              .maxConcurrentCallsPerConnection(MAX_CALLS_PER_CONNECTION)
              .addService(health.getHealthService())
              .addService(ProtoReflectionServiceV1.newInstance())
              .fallbackHandlerRegistry(services)
              .intercept(new Gate())
              .build()
              .start();
    } catch (IOException e) {
      loops.close();
      throw e;
    }
  }

  public void serve(StoreService store, BindableService backups) {
    services.addService(backups);
    services.addService(store);
    starting = false;
  }

  /** What health checks answer, for the server as a whole and for the store. */
  public void setServing(boolean serving) {
    ServingStatus status = serving ? ServingStatus.SERVING : ServingStatus.NOT_SERVING;
    health.setStatus(HealthStatusManager.SERVICE_NAME_ALL_SERVICES, status);
    health.setStatus(StoreGrpc.SERVICE_NAME, status);
  }

  @Override
  public void close() {
    try {
      // Calls of one command get their answers. Streams never end by themselves, and are
      // repeatable.
      server.shutdown().awaitTermination(DRAIN_MILLIS, MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    loops.closeWith(server);
  }

  private final class Gate implements ServerInterceptor {
    @Override
    public <Q, R> ServerCall.Listener<Q> interceptCall(
        ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
      Status status =
          HealthGrpc.SERVICE_NAME.equals(call.getMethodDescriptor().getServiceName())
              ? Status.OK
              : admit(headers);
      if (status.isOk()) {
        return next.startCall(call, headers);
      }
      call.close(status, new Metadata());
      return new ServerCall.Listener<>() {};
    }

    private Status admit(Metadata headers) {
      String given = Objects.requireNonNullElse(headers.get(PasswordHeader.KEY), "");
      if (expectedHeader != null && !MessageDigest.isEqual(given.getBytes(UTF_8), expectedHeader)) {
        return Status.UNAUTHENTICATED.withDescription(
            given.isEmpty() ? "this cluster needs a password" : "wrong password");
      }
      return starting ? Status.UNAVAILABLE.withDescription("the node is starting") : Status.OK;
    }
  }
}
