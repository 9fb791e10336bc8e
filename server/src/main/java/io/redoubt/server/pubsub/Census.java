package io.redoubt.server.pubsub;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.protobuf.ByteString;
import io.grpc.stub.StreamObserver;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Results;
import io.redoubt.server.pubsub.v1.SurveyRequest;
import io.redoubt.server.pubsub.v1.SurveyResponse;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * Counts the subscribers on all nodes that answer. Its own thread keeps it out of messages' way.
 */
final class Census {
  private static final long PATIENCE_SECONDS = 2;

  private final Subscriptions subscriptions;
  private final List<PeerLink> peers;
  private final Executor thread;

  Census(Subscriptions subscriptions, List<PeerLink> peers, Executor thread) {
    this.subscriptions = subscriptions;
    this.peers = peers;
    this.thread = thread;
  }

  /** The subscribers of each name that has any. */
  CompletableFuture<Map<Bytes, Long>> ofCluster(SurveyRequest request) {
    List<CompletableFuture<SurveyResponse>> parts = new ArrayList<>(List.of(ofThisNode(request)));
    peers.stream().filter(PeerLink::isAnswering).forEach(peer -> parts.add(ask(peer, request)));
    return CompletableFuture.allOf(parts.toArray(CompletableFuture<?>[]::new))
        .thenApplyAsync(
            done -> {
              Map<Bytes, Long> sums = new TreeMap<>();
              for (CompletableFuture<SurveyResponse> part : parts) {
                for (SurveyResponse.Count count : part.join().getCountsList()) {
                  sums.merge(
                      Results.toBytes(count.getName()), (long) count.getSubscribers(), Long::sum);
                }
              }
              return sums;
            },
            thread);
  }

  CompletableFuture<SurveyResponse> ofThisNode(SurveyRequest request) {
    return CompletableFuture.supplyAsync(() -> count(request), thread);
  }

  private SurveyResponse count(SurveyRequest request) {
    Kind kind = Kind.valueOf(request.getKind());
    List<ByteString> asked = request.getNamesList();
    Collection<Bytes> names =
        asked.isEmpty()
            ? subscriptions.names(kind)
            : asked.stream().map(Results::toBytes).distinct().toList();
    Bytes pattern = Results.toBytes(request.getPattern());
    SurveyResponse.Builder response = SurveyResponse.newBuilder();
    for (Bytes name : names) {
      int subscribers = subscriptions.subscribers(kind, name);
      if (subscribers > 0 && (!request.hasPattern() || Subscriptions.matches(pattern, name))) {
        response.addCountsBuilder().setName(Results.toByteString(name)).setSubscribers(subscribers);
      }
    }
    return response.build();
  }

  private static CompletableFuture<SurveyResponse> ask(PeerLink peer, SurveyRequest request) {
    CompletableFuture<SurveyResponse> answer = new CompletableFuture<>();
    peer.stub()
        .withDeadlineAfter(PATIENCE_SECONDS, SECONDS)
        // The peer's limit on subscriptions bounds it.
        .withMaxInboundMessageSize(Integer.MAX_VALUE)
        .survey(
            request,
            new StreamObserver<>() {
              @Override
              public void onNext(SurveyResponse response) {
                answer.complete(response);
              }

              @Override
              public void onError(Throwable cause) {
                onCompleted();
              }

              @Override
              public void onCompleted() {
                answer.complete(SurveyResponse.getDefaultInstance());
              }
            });
    return answer;
  }
}
