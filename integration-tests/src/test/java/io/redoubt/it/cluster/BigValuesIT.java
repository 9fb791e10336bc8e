package io.redoubt.it.cluster;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.it.harness.Cluster;
import io.redoubt.it.harness.ClusterNode;
import io.redoubt.it.harness.Poll;
import io.redoubt.it.harness.Resp;
import io.redoubt.it.harness.RespClient;
import io.redoubt.it.harness.ShowLogsOnFailure;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.ExtendWith;

/** The largest values are written, snapshotted, sent to a follower and deleted with no election. */
@EnabledIfSystemProperty(named = "big", matches = "true", disabledReason = "needs 16 GB; use -Pbig")
@ExtendWith(ShowLogsOnFailure.class)
class BigValuesIT {
  private static final int MEBIBYTE = 1 << 20;
  private static final int STRING_BYTES = 512 * MEBIBYTE;
  private static final int MEMBERS = 10_000_000;
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  private static Cluster cluster;
  private static ClusterNode leader;
  private static ClusterNode follower;
  private static ClusterNode laggard;
  private long term;

  @BeforeAll
  static void start() {
    cluster =
        Cluster.builder()
            .groups(1)
            .javaOptions("-Xms4500m -Xmx4500m -XX:+AlwaysPreTouch")
            .options("--request-timeout", "60s")
            .start();
    cluster.awaitPreferredLeaders();
    leader = cluster.node(0);
    follower = cluster.node(1);
    laggard = cluster.node(2);
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @BeforeEach
  void stopOneNode() {
    term = leader.replica("g0").orElseThrow().getTerm();
    laggard.kill();
  }

  /** Cuts the log, so that the node that was down needs the snapshot; then deletes the value. */
  @AfterEach
  void sendAndDelete() {
    for (int snapshot = 0; snapshot < 2; snapshot++) {
      call(leader, "INCR", "tick");
      assertThat(call(leader, "SAVE")).isEqualTo(Resp.OK);
    }
    laggard.start();
    long applied = leader.replica("g0").orElseThrow().getAppliedIndex();
    Poll.until(
        "the snapshot to arrive",
        () ->
            laggard
                .replica("g0")
                .filter(replica -> replica.getAppliedIndex() >= applied)
                .isPresent());
    assertThat(call(laggard, "DEBUG", "DIGEST")).isEqualTo(call(leader, "DEBUG", "DIGEST"));

    assertThat(call(follower, "DEL", "big")).isEqualTo(Resp.integer(1));
    assertThat(call(leader, "SAVE")).isEqualTo(Resp.OK);
    assertThat(leader.replica("g0").orElseThrow().getTerm()).as("the term").isEqualTo(term);
  }

  private static Resp call(ClusterNode node, String... args) {
    try (RespClient client = node.connect().timeout(PATIENCE)) {
      return client.call(args);
    }
  }

  @Test
  void theLongestString() throws IOException {
    byte[] piece = new byte[MEBIBYTE];
    new Random(1).nextBytes(piece);
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), follower.port())) {
      socket.setSoTimeout((int) PATIENCE.toMillis());
      OutputStream out = socket.getOutputStream();
      InputStream in = socket.getInputStream();
      String length = "$" + STRING_BYTES + "\r\n";
      out.write(("*3\r\n$3\r\nSET\r\n$3\r\nbig\r\n" + length).getBytes(US_ASCII));
      for (int sent = 0; sent < STRING_BYTES; sent += MEBIBYTE) {
        out.write(piece);
      }
      out.write("\r\nGET big\r\n".getBytes(US_ASCII));

      assertThat(Resp.read(in)).isEqualTo(Resp.OK);
      assertThat(in.readNBytes(length.length())).asString(US_ASCII).isEqualTo(length);
      for (int received = 0; received < STRING_BYTES; received += MEBIBYTE) {
        assertThat(Arrays.mismatch(in.readNBytes(MEBIBYTE), piece)).isEqualTo(-1);
      }
    }
  }

  @Test
  void theLastBit() {
    assertThat(call(follower, "SETBIT", "big", "4294967295", "1")).isEqualTo(Resp.integer(0));
    assertThat(call(follower, "BITPOS", "big", "1")).isEqualTo(Resp.integer(4294967295L));
  }

  @Test
  void aSortedSetOfTenMillion() {
    try (RespClient client = follower.connect().timeout(PATIENCE)) {
      for (int first = 0; first < MEMBERS; first += 5000) {
        List<String> zadd = new ArrayList<>(List.of("ZADD", "big"));
        IntStream.range(first, first + 5000)
            .forEach(n -> zadd.addAll(List.of("" + n, "member:" + n)));
        assertThat(client.call(zadd)).isEqualTo(Resp.integer(5000));
      }
      assertThat(client.call("ZRANK", "big", "member:9999999"))
          .isEqualTo(Resp.integer(MEMBERS - 1));
    }
  }
}
