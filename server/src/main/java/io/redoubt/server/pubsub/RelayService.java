package io.redoubt.server.pubsub;

import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import io.redoubt.server.pubsub.v1.Parcel;
import io.redoubt.server.pubsub.v1.Receipt;
import io.redoubt.server.pubsub.v1.RelayGrpc;
import io.redoubt.server.pubsub.v1.SurveyRequest;
import io.redoubt.server.pubsub.v1.SurveyResponse;
import java.util.concurrent.Executor;

/** The calls of {@code relay.proto}. They come on I/O threads, which only hand them on. */
final class RelayService extends RelayGrpc.RelayImplBase {
  private final Arrivals arrivals;
  private final Census census;
  private final Executor brokerThread;

  RelayService(Arrivals arrivals, Census census, Executor brokerThread) {
    this.arrivals = arrivals;
    this.census = census;
    this.brokerThread = brokerThread;
  }

  @Override
  public StreamObserver<Parcel> pass(StreamObserver<Receipt> receipts) {
    // With a handler, a receipt for a sender that has gone is dropped rather than thrown.
    ((ServerCallStreamObserver<?>) receipts).setOnCancelHandler(() -> {});
    return new StreamObserver<>() {
      @Override
      public void onNext(Parcel parcel) {
        brokerThread.execute(() -> receipts.onNext(arrivals.unpack(parcel)));
      }

      @Override
      public void onError(Throwable cause) {}

      @Override
      public void onCompleted() {
        brokerThread.execute(receipts::onCompleted);
      }
    };
  }

  @Override
  public void survey(SurveyRequest request, StreamObserver<SurveyResponse> response) {
    var unused =
        census
            .ofThisNode(request)
            .whenComplete(
                (counts, failure) -> {
                  if (failure == null) {
                    response.onNext(counts);
                    response.onCompleted();
                  } else {
                    response.onError(failure);
                  }
                });
  }
}
