package io.redoubt.server.pubsub;

import static io.redoubt.server.pubsub.SubscriptionsTest.message;
import static io.redoubt.server.pubsub.SubscriptionsTest.subscribe;
import static io.redoubt.server.pubsub.SubscriptionsTest.take;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Server;
import io.redoubt.raft.transport.EventLoops;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** One broker publishes, and its only peer, which has the subscriber, fails. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class BrokerTest {
  private static final InetAddress HOST = InetAddress.getLoopbackAddress();
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final EventLoops loops = new EventLoops("test", 1);
  private final Subscriptions onPeer = new Subscriptions(64 << 20);
  private final Subscriber subscriber = subscribe(onPeer, Kind.CHANNEL, "a");
  private Broker peer;
  private Broker broker;
  private Server server;
  private ManagedChannel channel;

  @BeforeEach
  void start() throws IOException {
    peer = new Broker("far", List.of("far"), id -> channel, onPeer);
    serve(0);
    channel =
        Grpc.newChannelBuilderForAddress(
                HOST.getHostAddress(), server.getPort(), InsecureChannelCredentials.create())
            .build();
    broker = new Broker("near", List.of("near", "far"), id -> channel, new Subscriptions(1 << 20));
    subscribe(onPeer, Kind.CHANNEL, "probe");
    await().atMost(PATIENCE).until(() -> broker.publish(message("probe", "")).join() == 1);
  }

  @AfterEach
  void stop() {
    broker.close();
    peer.close();
    channel.shutdownNow();
    server.shutdownNow();
    loops.close();
  }

  @Test
  void aFrozenPeerHoldsNobodyUpAndGetsItsMessagesLater() {
    Semaphore thaw = new Semaphore(0);
    peer.thread().execute(thaw::acquireUninterruptibly);
    assertThat(broker.publish(message("a", "1")).join()).isZero();
    assertThat(broker.publish(message("a", "2")).join()).isZero();
    broker.publishLogged(0, 1, List.of(message("a", "3")));
    thaw.release();

    assertThat(takeUntil("3")).containsExactly("1", "2", "3");
    assertThat(broker.publish(message("a", "4")).join()).isEqualTo(1);
  }

  @Test
  void aPeerThatComesBackGetsWhatIsPublishedFromThenOn() throws Exception {
    int port = server.getPort();
    server.shutdownNow().awaitTermination();
    await().atMost(PATIENCE).until(() -> broker.publish(message("probe", "")).join() == 0);
    serve(port);

    var unused = broker.publish(message("a", "at once"));
    assertThat(takeUntil("at once")).containsExactly("at once");
  }

  private void serve(int port) throws IOException {
    server = loops.server(new InetSocketAddress(HOST, port)).addService(peer).build().start();
  }

  private List<String> takeUntil(String last) {
    List<String> heard = new ArrayList<>();
    await().atMost(PATIENCE).until(() -> heard.addAll(take(subscriber)) && heard.contains(last));
    return heard;
  }
}
