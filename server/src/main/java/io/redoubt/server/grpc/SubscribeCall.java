package io.redoubt.server.grpc;

import com.google.protobuf.ByteString;
import io.grpc.Status;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import io.redoubt.proto.v1.SubscribeRequest;
import io.redoubt.proto.v1.SubscribeResponse;
import io.redoubt.proto.wire.Results;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.pubsub.Broker;
import io.redoubt.server.pubsub.Delivery;
import io.redoubt.server.pubsub.Kind;
import io.redoubt.server.pubsub.Subscriber;
import java.util.List;

/**
 * One Subscribe call. Messages stay in the subscriber's queue until flow control lets them out.
 * Once the call has started, only the broker's thread touches it.
 */
final class SubscribeCall {
  private static final long RESPONSE_BYTES = 256 << 10;

  private final ServerCallStreamObserver<SubscribeResponse> call;
  private final Subscriber subscriber;
  private boolean ended;

  private SubscribeCall(ServerCallStreamObserver<SubscribeResponse> call, Subscriber subscriber) {
    this.call = call;
    this.subscriber = subscriber;
  }

  static void start(
      Broker broker, SubscribeRequest request, StreamObserver<SubscribeResponse> responses) {
    SubscribeCall started =
        new SubscribeCall(
            (ServerCallStreamObserver<SubscribeResponse>) responses, broker.newSubscriber());
    Runnable wake = () -> broker.thread().execute(started::send);
    started.subscriber.onNews(wake);
    started.call.setOnReadyHandler(wake);
    started.call.setOnCancelHandler(() -> broker.thread().execute(started.subscriber::reset));
    broker.thread().execute(() -> started.open(request));
  }

  private void open(SubscribeRequest request) {
    try {
      subscribe(Kind.CHANNEL, request.getChannelsList());
      subscribe(Kind.PATTERN, request.getPatternsList());
      subscribe(Kind.SHARD_CHANNEL, request.getShardChannelsList());
      if (!subscriber.isSubscribed()) {
        throw new CommandException("ERR give at least one channel or pattern");
      }
      call.onNext(SubscribeResponse.getDefaultInstance());
    } catch (CommandException refusal) {
      end(Status.INVALID_ARGUMENT.withDescription(refusal.getMessage()));
    }
  }

  private void subscribe(Kind kind, List<ByteString> names) {
    subscriber.subscribe(kind, names.stream().map(Results::toBytes).toList(), name -> {});
  }

  private void send() {
    if (!ended && subscriber.cutOffFor() != null) {
      end(
          Status.RESOURCE_EXHAUSTED.withDescription(
              "the subscriber was cut off: " + subscriber.cutOffFor()));
    }
    while (!ended && call.isReady()) {
      List<Delivery> deliveries = subscriber.take(RESPONSE_BYTES);
      if (deliveries.isEmpty()) {
        return;
      }
      SubscribeResponse.Builder response = SubscribeResponse.newBuilder();
      deliveries.forEach(delivery -> describe(delivery, response.addMessagesBuilder()));
      call.onNext(response.build());
    }
  }

  private static void describe(Delivery delivery, SubscribeResponse.Message.Builder message) {
    message
        .setChannel(Results.toByteString(delivery.message().channel()))
        .setPayload(Results.toByteString(delivery.message().payload()))
        .setSharded(delivery.message().sharded());
    if (delivery.kind() == Kind.PATTERN) {
      message.setPattern(Results.toByteString(delivery.name()));
    }
  }

  private void end(Status status) {
    ended = true;
    subscriber.reset();
    call.onError(status.asRuntimeException());
  }
}
