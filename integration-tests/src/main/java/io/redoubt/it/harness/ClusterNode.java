package io.redoubt.it.harness;

import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.MetadataUtils;
import io.redoubt.proto.auth.PasswordHeader;
import io.redoubt.proto.v1.GetNodeStatusRequest;
import io.redoubt.proto.v1.GetNodeStatusResponse;
import io.redoubt.proto.v1.GetNodeStatusResponse.Replica;
import io.redoubt.proto.v1.StoreGrpc;
import io.redoubt.proto.v1.StoreGrpc.StoreBlockingStub;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One member of a {@link Cluster}. It keeps its ports and its directory across restarts. */
public final class ClusterNode {
  private static final int CALL_TIMEOUT_SECONDS = 10;

  private final String id;
  private final Path run;
  private final int port = Ports.next();
  private final int grpcPort = Ports.next();
  private final int httpPort = Ports.next();
  private final int peerPort;
  private final List<String> options;
  private final Map<String, String> environment;
  private final @Nullable String password;
  private final @Nullable FakeClock clock;

  private volatile @Nullable Child process;
  private volatile boolean meantToRun;
  private volatile boolean frozen;

  ClusterNode(
      String id,
      Path run,
      int peerPort,
      List<String> options,
      Map<String, String> environment,
      @Nullable FakeClock clock) {
    this.id = id;
    this.run = run;
    this.peerPort = peerPort;
    this.options = options;
    this.environment = new HashMap<>(environment);
    this.clock = clock;
    if (clock != null) {
      this.environment.putAll(clock.environment());
    }
    this.password = environment.get(Cluster.PASSWORD_VARIABLE);
  }

  public String id() {
    return id;
  }

  /** The RESP port. */
  public int port() {
    return port;
  }

  public int grpcPort() {
    return grpcPort;
  }

  public int httpPort() {
    return httpPort;
  }

  public int peerPort() {
    return peerPort;
  }

  public String grpcAddress() {
    return Ports.address(grpcPort);
  }

  public Path directory() {
    return run.resolve(id);
  }

  /** Needs {@link Cluster.Builder#fakeClocks}. */
  public FakeClock clock() {
    return Objects.requireNonNull(clock, "the node has the real clock");
  }

  /** What a client must trust. Needs {@link Cluster.Builder#tls}. */
  public Path caFile() {
    return Path.of(Objects.requireNonNull(environment.get(Cluster.CA_VARIABLE), "TLS is off"));
  }

  private boolean usesTls() {
    return environment.containsKey(Cluster.CA_VARIABLE);
  }

  /** The newest process, which may have ended. */
  public Child process() {
    return Objects.requireNonNull(process, "never started");
  }

  /** Opens a connection that has sent nothing yet, not even a password. */
  public RespClient connect() {
    return usesTls() ? RespClient.connect(port, Trust.context(caFile())) : RespClient.connect(port);
  }

  /** Runs one command on a connection of its own, with the cluster's password. */
  public Resp call(String... args) {
    try (RespClient client = connect()) {
      if (password != null) {
        client.call("AUTH", password);
      }
      return client.call(args);
    }
  }

  /** Starts the process and returns at once; see {@link Cluster#awaitReady}. */
  public void start() {
    if (meantToRun) {
      throw new IllegalStateException(id + " already runs");
    }
    List<String> command = new ArrayList<>(List.of(Checkout.launcher().toString(), "server"));
    command.addAll(List.of("--id", id, "--dir", directory().toString(), "--port", "" + port));
    command.addAll(List.of("--grpc-port", "" + grpcPort, "--peer-port", "" + peerPort));
    command.addAll(List.of("--http-port", "" + httpPort));
    command.addAll(options);
    process = Child.start(command, environment, run.resolve(id + ".log"));
    meantToRun = true;
    frozen = false;
  }

  /** {@code kill -9}, if the node runs. */
  public void kill() {
    if (meantToRun) {
      meantToRun = false;
      process().kill();
    }
  }

  /** Asks the node to shut down, and returns its exit code. */
  public int stop() {
    meantToRun = false;
    return process().stop();
  }

  /** Waits for the node to end by itself, and returns its exit code. */
  public int awaitExit() {
    int code = process().awaitExit();
    meantToRun = false;
    return code;
  }

  /** SIGSTOP. */
  public void freeze() {
    frozen = true;
    process().freeze();
  }

  /** SIGCONT. */
  public void thaw() {
    process().thaw();
    frozen = false;
  }

  /** Kills the node and deletes its directory. */
  public void wipe() {
    kill();
    Checkout.delete(directory());
  }

  /** Started and not frozen. Throws if the process has ended unasked. */
  public boolean isUp() {
    if (meantToRun) {
      process().checkAlive();
    }
    return meantToRun && !frozen;
  }

  /** What the heap holds after a full collection. */
  public long liveHeapBytes() {
    String histogram =
        Child.run(Programs.ofJdk("jcmd"), "" + process().pid(), "GC.class_histogram").strip();
    return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1));
  }

  /** Empty while the node does not answer. */
  public Optional<GetNodeStatusResponse> status() {
    return ask(store -> store.getNodeStatus(GetNodeStatusRequest.getDefaultInstance()));
  }

  /** The state of this node's replica of a group such as {@code g0} or {@code meta}. */
  public Optional<Replica> replica(String group) {
    return status().stream()
        .flatMap(status -> status.getReplicasList().stream())
        .filter(replica -> replica.getGroup().equals(group))
        .findFirst();
  }

  /** Uses a new channel each time, since an old one backs off after a restart. */
  <T> Optional<T> ask(Function<StoreBlockingStub, T> call) {
    if (!isUp()) {
      return Optional.empty();
    }
    ManagedChannel channel =
        Grpc.newChannelBuilder(
                grpcAddress(),
                usesTls() ? Trust.credentials(caFile()) : InsecureChannelCredentials.create())
            .build();
    try {
      StoreBlockingStub store = StoreGrpc.newBlockingStub(channel);
      if (password != null) {
        store =
            store.withInterceptors(
                MetadataUtils.newAttachHeadersInterceptor(PasswordHeader.headersFor(password)));
      }
      return Optional.of(
          call.apply(store.withDeadlineAfter(CALL_TIMEOUT_SECONDS, TimeUnit.SECONDS)));
    } catch (StatusRuntimeException noAnswer) {
      return Optional.empty();
    } finally {
      channel.shutdownNow();
    }
  }

  @Override
  public String toString() {
    return id;
  }
}
