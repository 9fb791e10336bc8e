package io.redoubt.server.resp;

import static io.redoubt.server.resp.Wire.bulk;
import static io.redoubt.server.resp.Wire.request;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Lists;
import io.netty.channel.EventLoopGroup;
import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.admin.ClusterCommands;
import io.redoubt.server.admin.FakeAdmin;
import io.redoubt.server.admin.NodeCommands;
import io.redoubt.server.admin.NodeFacts;
import io.redoubt.server.command.Command;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.resp.FakeStore.Started;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Real sockets in front of a store that answers when and what the test says. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RespServerTest {
  private static final int MB = 1 << 20;

  private final EventLoopGroup loops = RespServer.newEventLoops(1);
  private final FakeStore store = new FakeStore();
  private final FakeAdmin admin = new FakeAdmin();
  private final List<Client> clients = new ArrayList<>();
  private RespServer server;
  private Client client;

  @BeforeEach
  void start() throws IOException {
    server =
        RespServer.bind(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), loops, options());
    NodeFacts facts = new NodeFacts(server.address(), Path.of("data"), 3, 16 * MB, false);
    client = new Client();
    List<Command> rows = new ArrayList<>(new NodeCommands(admin, facts, server::statistics).rows());
    rows.addAll(ClusterCommands.rows(null));
    server.serve(store, admin, rows, null);
  }

  @AfterEach
  void everythingIsGivenBack() throws IOException {
    try {
      for (Client each : clients) {
        each.socket.close();
      }
      await()
          .until(
              () -> server.statistics().connected() == 0 && server.statistics().bufferBytes() == 0);
    } finally {
      server.close();
      loops.shutdownGracefully(0, 10, SECONDS).awaitUninterruptibly();
    }
  }

  @Test
  void aPortInUseIsReported() {
    assertThatThrownBy(() -> RespServer.bind(server.address(), loops, options()))
        .isInstanceOf(BindException.class);
  }

  @Test
  void repliesKeepTheOrderOfRequests() throws Exception {
    client.send("INCR a\nPING\nGET\nINCR b\n");
    Started first = store.next();
    store.next().answer(Reply.of(2));
    first.answer(Reply.ONE);
    client.expect(":1\r\n+PONG\r\n-ERR wrong number of arguments for 'get' command\r\n:2\r\n");
  }

  @Test
  void callsAndErrorsAreCountedByCommandUntilAReset() throws Exception {
    client.send("SELECT 99\nCONFIG RESETSTAT\nINCR a\nINCR b\nINCR\nNOTHING\nSELECT 99\n");
    store.next().answer(Reply.ONE);
    store.next().answer(new Reply.Refusal("WRONGTYPE not a string"));
    client.send("INFO all\nQUIT\n");
    assertThat(client.rest())
        .containsPattern("cmdstat_incr:calls=2,usec=[1-9].*,rejected_calls=1,failed_calls=1")
        .containsPattern("cmdstat_select:calls=1,.*,rejected_calls=0,failed_calls=1")
        .contains("errorstat_ERR:count=3", "errorstat_WRONGTYPE:count=1", "total_error_replies:4");
  }

  @Test
  void aFullStoreRefusesToQueueWhatCouldAddData() throws Exception {
    store.full = true;
    client.send("MULTI\nDEL a\nSET a 1\nEXEC\nQUIT\n");
    assertThat(client.rest().lines().map(line -> line.replaceAll(" .*", "")))
        .containsExactly("+OK", "+QUEUED", "-OOM", "-EXECABORT", "+OK");
  }

  @Test
  void aReadIsAnsweredOnTheSpotOnlyIfNothingIsAheadOfIt() throws Exception {
    store.localRead = Reply.text("old");
    client.send("GET a\nSET a new\nGET a\n");
    Started write = store.next();
    store.next().answer(Reply.text("new"));
    write.answer(Reply.OK);
    client.expect(bulk("old") + "+OK\r\n" + bulk("new"));
  }

  @Test
  void aReplicaReadRunsAfterEarlierCommandsAndBeforeLaterOnes() throws Exception {
    client.send("READONLY\nSET a 1\nGET a\nSET a 2\n");
    client.expect("+OK\r\n");
    for (String name : List.of("SET", "GET", "SET")) {
      Started next = store.next();
      assertThat(next.args().get(0)).hasToString(name);
      assertThat(store.started.poll(50, MILLISECONDS)).isNull();
      next.answer(Reply.OK);
      client.expect("+OK\r\n");
    }
  }

  @Test
  void clusterCommandsRefuseAsInAStandaloneRedis() throws Exception {
    client.send("CLUSTER SLOTS\nCLUSTER COUNTKEYSINSLOT 1\nASKING\n");
    client.expect("-ERR This instance has cluster support disabled\r\n".repeat(3));
  }

  @Test
  void connectionCommandsActAtTheirPlace() throws Exception {
    client.send("GET a\nSELECT 3\nHELLO 3\nGET a\nRESET\nGET a\nQUIT\nGET never\n");
    List<Started> reads = List.of(store.next(), store.next(), store.next());
    assertThat(reads).extracting(Started::database).containsExactly(0, 3, 0);
    reads.forEach(read -> read.answer(Reply.NIL));
    assertThat(client.rest())
        .startsWith("$-1\r\n+OK\r\n%7\r\n")
        .endsWith("_\r\n+RESET\r\n$-1\r\n+OK\r\n");
    assertThat(store.started).isEmpty();
  }

  @Test
  void commandsInNoLaneRunAlone() throws Exception {
    client.send("SET a 1\nDBSIZE\nSAVE\nSET b 2\n");
    Started write = store.next();
    assertNothingElseStarts();
    write.answer(Reply.OK);
    Started gather = store.next();
    assertNothingElseStarts();
    gather.answer(Reply.ONE);
    client.expect("+OK\r\n:1\r\n");
    assertNothingElseStarts();
    admin.snapshot.completeExceptionally(new CommandException("ERR the disk is full"));
    store.next().answer(Reply.OK);
    client.expect("-ERR the disk is full\r\n+OK\r\n");
  }

  @Test
  void anUnknownOutcomeIsTheLastReply() throws Exception {
    client.send("INCR a\nINCR b\nINCR c\n");
    List<Started> writes = List.of(store.next(), store.next(), store.next());
    writes.get(2).answer(Reply.ONE);
    writes.get(1).answer(new Reply.Failure(Reply.Code.UNCERTAIN, "no\r\nanswer"));
    writes.get(0).answer(new Reply.Failure(Reply.Code.CLUSTERDOWN, "no leader"));
    assertThat(client.rest()).isEqualTo("-CLUSTERDOWN no leader\r\n-UNCERTAIN no  answer\r\n");
  }

  @Test
  void moreCommandsOverlapWhileRepliesAreSmallAndFewerWhenTheyAreLarge() throws Exception {
    client.send("GET a\n".repeat(5 * Window.MAX_COMMANDS));
    List<Integer> rounds = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      List<Started> round = nextRound();
      rounds.add(round.size());
      round.forEach(read -> read.answer(Reply.ONE));
      client.expect(":1\r\n".repeat(round.size()));
    }
    assertThat(rounds).containsExactly(16, 32, 64, 128, 256, 512, 1024, 1024);

    List<Started> round = nextRound();
    String large = "x".repeat(MB);
    round.get(round.size() - 1).answer(Reply.text(large));
    // Backwards, so that the whole round is collected at once.
    Lists.reverse(round.subList(0, round.size() - 1)).forEach(read -> read.answer(Reply.ONE));
    client.expect(":1\r\n".repeat(round.size() - 1) + bulk(large));
    round = nextRound();
    assertThat(round).hasSize(4);
    round.get(0).answer(new Reply.Failure(Reply.Code.UNCERTAIN, "enough"));
  }

  @Test
  void commandsStillRunAfterTheClientHasGone() throws Exception {
    client.send("SET a 1\nDBSIZE\nSET b 2\nSET incomplete");
    Started first = store.next();
    client.socket.setSoLinger(true, 0);
    client.socket.close();
    first.answer(Reply.OK);
    store.next().answer(Reply.ONE);
    Started last = store.next();
    assertThat(last.args()).isEqualTo(Args.ofText("SET", "b", "2"));
    last.answer(Reply.OK);
  }

  @Test
  void aClientThatHasFinishedSendingStillGetsItsReplies() throws Exception {
    client.send("GET a\n".repeat(Window.FIRST_COMMANDS + 1)).socket.shutdownOutput();
    String large = "x".repeat(12 * MB);
    List<Started> round = nextRound();
    round.get(0).answer(Reply.text(large));
    round.subList(1, round.size()).forEach(read -> read.answer(Reply.ONE));
    letTheLoopFinish();
    client.expect(bulk(large) + ":1\r\n".repeat(round.size() - 1));
    store.next().answer(Reply.ZERO);
    assertThat(client.rest()).isEqualTo(":0\r\n");
  }

  @Test
  void aProtocolErrorComesAfterEarlierReplies() throws Exception {
    admin.settings.put("proto-max-bulk-len", "2000000");
    client.send("INCR a\n*1\r\n$2000001\r\n");
    store.next().answer(Reply.ONE);
    assertThat(client.rest()).isEqualTo(":1\r\n-ERR Protocol error: invalid bulk length\r\n");
  }

  @Test
  void httpIsNotServed() throws Exception {
    assertThat(client.send("POST / HTTP/1.1\r\n\r\nSET a 1\r\n").rest()).isEmpty();
    assertNothingElseStarts();
  }

  @Test
  void clientsPastTheLimitAreTurnedAway() throws Exception {
    for (Client admitted : List.of(client, new Client(), new Client())) {
      admitted.send("PING\n").expect("+PONG\r\n");
    }
    assertThat(new Client().rest()).isEqualTo("-ERR max number of clients reached\r\n");
  }

  @Test
  void aClientMayWriteEverythingBeforeItReads() throws Exception {
    String text = "x".repeat(1000);
    client.send(request("ECHO", text).repeat(14_000)).expect(bulk(text).repeat(14_000));
  }

  @Test
  void repliesLargerThanTheBudgetReachAClientThatReadsThem() throws Exception {
    String value = "x".repeat(MB);
    store.localRead = Reply.text(value);
    client.send("GET a\n".repeat(100));
    for (int i = 0; i < 100; i++) {
      client.expect(bulk(value));
    }
  }

  @Test
  void aClientThatNeverReadsIsCutOffAndNoOtherIs() throws Exception {
    Client other = new Client();
    String text = "x".repeat(MB / 2);
    assertThatThrownBy(
            () -> {
              for (int i = 0; i < 400; i++) {
                client.send(request("PING", "x".repeat(1000)).repeat(500));
                other.send(request("ECHO", text)).expect(bulk(text));
              }
            })
        .isInstanceOf(IOException.class);
    other.send(request("ECHO", text)).expect(bulk(text));
    assertThat(server.statistics().evicted()).isEqualTo(1);
  }

  @Test
  void anAbandonedRequestYieldsItsRoomToASmallerOne() throws Exception {
    client.send("*2\r\n$4\r\nECHO\r\n$" + 15 * MB + "\r\n" + "x".repeat(14 * MB));
    await().until(() -> server.statistics().bytesRead() > 14 * MB + 20);
    String text = "x".repeat(4 * MB);
    new Client().send(request("ECHO", text)).expect(bulk(text));
    assertThat(client.rest()).isEqualTo("-" + RequestParser.NO_ROOM + "\r\n");
  }

  @Test
  void aRequestLargerThanTheBudgetGetsAnErrorAndTheConnectionGoesOn() throws Exception {
    client.send(request("SET", "a", "x".repeat(17 * MB)) + "PING\n");
    client.expect("-" + RequestParser.NO_ROOM + "\r\n+PONG\r\n");
    assertNothingElseStarts();
  }

  @Nullable SSLContext tls() {
    return null;
  }

  Socket connect() throws IOException {
    return new Socket(server.address().getAddress(), server.address().getPort());
  }

  private RespOptions options() {
    return new RespOptions(null, 3, 16 * MB, tls());
  }

  private List<Started> nextRound() throws Exception {
    List<Started> round = new ArrayList<>(List.of(store.next()));
    letTheLoopFinish();
    store.started.drainTo(round);
    return round;
  }

  private void assertNothingElseStarts() throws IOException {
    letTheLoopFinish();
    assertThat(store.started).isEmpty();
  }

  /** There is one loop, so it has done its earlier work when it answers another client. */
  private void letTheLoopFinish() throws IOException {
    assertThat(new Client().send("QUIT\n").rest()).isEqualTo("+OK\r\n");
  }

  private final class Client {
    final Socket socket = connect();

    Client() throws IOException {
      clients.add(this);
    }

    Client send(String wire) throws IOException {
      socket.getOutputStream().write(wire.getBytes(ISO_8859_1));
      return this;
    }

    void expect(String wire) throws IOException {
      assertThat(new String(socket.getInputStream().readNBytes(wire.length()), ISO_8859_1))
          .isEqualTo(wire);
    }

    /** All that comes until the server closes the connection. */
    String rest() throws IOException {
      return new String(socket.getInputStream().readAllBytes(), ISO_8859_1);
    }
  }
}
