package io.redoubt.it.grpc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.net.HostAndPort;
import com.google.protobuf.ByteString;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusException;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthCheckResponse;
import io.grpc.health.v1.HealthGrpc;
import io.grpc.reflection.v1.ServerReflectionGrpc;
import io.grpc.reflection.v1.ServerReflectionRequest;
import io.grpc.stub.BlockingClientCall;
import io.grpc.stub.MetadataUtils;
import io.redoubt.it.harness.Cluster;
import io.redoubt.it.harness.ShowLogsOnFailure;
import io.redoubt.proto.auth.PasswordHeader;
import io.redoubt.proto.v1.BatchRequest;
import io.redoubt.proto.v1.BatchResponse;
import io.redoubt.proto.v1.ExecuteRequest;
import io.redoubt.proto.v1.Result;
import io.redoubt.proto.v1.StoreGrpc;
import java.io.IOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The gRPC contract as a client in any language meets it, bad input included. */
@ExtendWith(ShowLogsOnFailure.class)
class GrpcIT {
  private static final String PASSWORD = "open sesame";

  private static Cluster cluster;
  private static final List<ManagedChannel> channels = new ArrayList<>();

  @BeforeAll
  static void start() {
    cluster = Cluster.builder().password(PASSWORD).start();
    cluster.awaitPreferredLeaders();
  }

  @AfterAll
  static void stop() {
    channels.forEach(ManagedChannel::shutdownNow);
    cluster.close();
  }

  /** Whatever a test has sent, every node still serves others. */
  @AfterEach
  void stillServes() {
    for (int node = 0; node < 3; node++) {
      assertThat(execute(node, "SET", cluster.tagOf(0) + "alive", "yes").getStatus())
          .isEqualTo("OK");
    }
  }

  private static ManagedChannel channel(int node, String password) {
    ManagedChannel channel =
        Grpc.newChannelBuilder(cluster.grpcAddresses()[node], InsecureChannelCredentials.create())
            .intercept(
                MetadataUtils.newAttachHeadersInterceptor(
                    password == null ? new Metadata() : PasswordHeader.headersFor(password)))
            .build();
    channels.add(channel);
    return channel;
  }

  private static ExecuteRequest.Builder request(String... words) {
    return ExecuteRequest.newBuilder()
        .addAllArgs(Arrays.stream(words).map(ByteString::copyFromUtf8).toList());
  }

  private static Result execute(int node, String password, ExecuteRequest.Builder request) {
    return StoreGrpc.newBlockingStub(channel(node, password))
        .withDeadlineAfter(30, SECONDS)
        .execute(request.build())
        .getResult();
  }

  private static Result execute(int node, String... words) {
    return execute(node, PASSWORD, request(words));
  }

  private static BlockingClientCall<BatchRequest, BatchResponse> streamToLeader() {
    return StoreGrpc.newBlockingV2Stub(channel(0, PASSWORD))
        .withDeadlineAfter(30, SECONDS)
        .batches();
  }

  private static BatchResponse ask(
      BlockingClientCall<BatchRequest, BatchResponse> stream, BatchRequest.Builder request)
      throws InterruptedException, StatusException {
    stream.write(request.build());
    return stream.read();
  }

  private static long open(BlockingClientCall<BatchRequest, BatchResponse> stream)
      throws InterruptedException, StatusException {
    return ask(stream, BatchRequest.newBuilder().setOpen(BatchRequest.Open.getDefaultInstance()))
        .getOpenedSession();
  }

  private static BatchRequest.Builder firstWrite(long session, byte[] commands) {
    return BatchRequest.newBuilder()
        .setWrite(
            BatchRequest.Write.newBuilder()
                .setSession(session)
                .setNumber(1)
                .setCommands(ByteString.copyFrom(commands)));
  }

  private static void assertFails(Status.Code code, ThrowingCallable call) {
    assertThatThrownBy(call)
        .extracting(thrown -> Status.fromThrowable(thrown).getCode())
        .isEqualTo(code);
  }

  @Test
  void anyNodeRunsAnyCommand() {
    for (int node = 0; node < 3; node++) {
      for (int group = 0; group < 3; group++) {
        assertThat(
                execute(node, PASSWORD, request("INCR", cluster.tagOf(group)).setDatabase(5))
                    .getInteger())
            .isEqualTo(node + 1);
      }
    }
    assertThat(execute(1, PASSWORD, request("KEYS", "*").setDatabase(5)).getArray().getItemsCount())
        .isEqualTo(3);
    assertThat(execute(2, "GET", "absent").hasNil()).isTrue();
    assertThat(execute(2, "PING").getStatus()).isEqualTo("PONG");
    assertThat(execute(0, "GET").getError())
        .isEqualTo("ERR wrong number of arguments for 'get' command");
    assertThat(execute(0, "MGET", cluster.tagOf(0), cluster.tagOf(1)).getError())
        .contains("different groups");
  }

  @Test
  void aBatchSentTwiceIsAppliedOnce() throws Exception {
    String key = cluster.tagOf(0) + "once";
    byte[] incr = ("\7\0\2\4INCR" + (char) key.length() + key).getBytes(US_ASCII);
    var stream = streamToLeader();
    long session = open(stream);

    for (int sending = 0; sending < 2; sending++) {
      assertThat(ask(stream, firstWrite(session, incr)).getReplies().getReplies().toStringUtf8())
          .isEqualTo(":\2");
    }
    assertThat(execute(1, "GET", key).getBulk().toStringUtf8()).isEqualTo("1");
  }

  @Test
  void healthIsOpenAndAllElseNeedsThePassword() {
    HealthGrpc.HealthBlockingStub health = HealthGrpc.newBlockingStub(channel(0, null));
    await()
        .until(
            () ->
                health.check(HealthCheckRequest.getDefaultInstance()).getStatus()
                    == HealthCheckResponse.ServingStatus.SERVING);

    assertFails(Status.Code.UNAUTHENTICATED, () -> execute(0, null, request("PING")));
    assertFails(Status.Code.UNAUTHENTICATED, () -> execute(0, "wrong", request("PING")));
  }

  @Test
  void reflectionListsTheStore() throws Exception {
    var call = ServerReflectionGrpc.newBlockingV2Stub(channel(0, PASSWORD)).serverReflectionInfo();
    call.write(ServerReflectionRequest.newBuilder().setListServices("").build());
    assertThat(call.read().getListServicesResponse().toString()).contains("redoubt.v1.Store");

    call.write(
        ServerReflectionRequest.newBuilder().setFileContainingSymbol("redoubt.v1.Store").build());
    assertThat(call.read().hasFileDescriptorResponse()).isTrue();
  }

  @Test
  void badUnaryCallsGetAnError() {
    assertFails(Status.Code.INVALID_ARGUMENT, () -> execute(0, PASSWORD, request()));
    assertFails(
        Status.Code.INVALID_ARGUMENT, () -> execute(0, PASSWORD, request("PING").setDatabase(-1)));
    assertFails(
        Status.Code.RESOURCE_EXHAUSTED, () -> execute(0, "SET", "big", "x".repeat(5 << 20)));
  }

  @Test
  void badBatchesEndTheirOwnStream() throws Exception {
    byte[] hugeCount = {0, 0, -1, -1, -1, -1, 7};
    for (byte[] commands :
        List.of(hugeCount, new byte[] {0, 99, 1, 0}, new byte[] {0, 0, 0}, new byte[2 << 20])) {
      var writes = streamToLeader();
      long session = open(writes);
      assertFails(Status.Code.INVALID_ARGUMENT, () -> ask(writes, firstWrite(session, commands)));

      BatchRequest.Read.Builder read =
          BatchRequest.Read.newBuilder().setCommands(ByteString.copyFrom(commands));
      assertFails(
          Status.Code.INVALID_ARGUMENT,
          () -> ask(streamToLeader(), BatchRequest.newBuilder().setRead(read)));
    }
    assertFails(
        Status.Code.INVALID_ARGUMENT, () -> ask(streamToLeader(), BatchRequest.newBuilder()));
    assertThat(ask(streamToLeader(), firstWrite(1, hugeCount)).getProblem())
        .isEqualTo(BatchResponse.Problem.PROBLEM_NO_SESSION);
    assertThat(ask(streamToLeader(), firstWrite(1, hugeCount).setGroup(-1)).getProblem())
        .isEqualTo(BatchResponse.Problem.PROBLEM_REFUSED);
  }

  @Test
  void bytesThatAreNotGrpcAreTurnedAway() throws IOException {
    HostAndPort address = HostAndPort.fromString(cluster.grpcAddresses()[0]);
    try (Socket socket = new Socket(address.getHost(), address.getPort())) {
      socket.setSoTimeout(30_000);
      socket
          .getOutputStream()
          .write("GET / HTTP/1.1\r\nHost: localhost\r\n\r\n".getBytes(US_ASCII));

      assertThat(socket.getInputStream().readAllBytes()).asString(ISO_8859_1).contains("HTTP/1");
    }
  }
}
