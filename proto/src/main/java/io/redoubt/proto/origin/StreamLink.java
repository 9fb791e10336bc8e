package io.redoubt.proto.origin;

import static java.util.Objects.requireNonNull;

import io.grpc.ManagedChannel;
import io.grpc.stub.StreamObserver;
import io.redoubt.proto.v1.BatchRequest;
import io.redoubt.proto.v1.BatchResponse;
import io.redoubt.proto.v1.StoreGrpc;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Results;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A link over a gRPC batch stream. One thread sends.
 *
 * <p>Only {@link Request.Locate} opens a stream. Anything else is refused when there is none, so a
 * write to a node that is known to be down stays "not applied".
 */
public final class StreamLink implements Link {
  private final Supplier<ManagedChannel> channel;
  private final int group;
  private @Nullable OpenStream stream;
  private long lastId;

  /** {@code channel} is asked anew for each stream, so the node may change its address. */
  public StreamLink(Supplier<ManagedChannel> channel, int group) {
    this.channel = channel;
    this.group = group;
  }

  @Override
  public void send(Request request, Consumer<Answer> onAnswer) {
    long id = ++lastId;
    OpenStream open = stream;
    if (open == null || !open.expect(id, onAnswer)) {
      if (!(request instanceof Request.Locate)) {
        onAnswer.accept(Answer.Problem.REFUSED);
        return;
      }
      ManagedChannel target = channel.get();
      // The origin paces the attempts. gRPC's own back-off would grow to minutes.
      target.resetConnectBackoff();
      open = new OpenStream();
      open.expect(id, onAnswer);
      open.requests = StoreGrpc.newStub(target).batches(open);
      stream = open;
    }
    requireNonNull(open.requests).onNext(Frames.toFrame(id, group, request));
  }

  private static final class OpenStream implements StreamObserver<BatchResponse> {
    private final Map<Long, Consumer<Answer>> expected = new LinkedHashMap<>();
    private final List<Bytes> replyPieces = new ArrayList<>();
    private @Nullable StreamObserver<BatchRequest> requests;
    private boolean broken;

    synchronized boolean expect(long id, Consumer<Answer> onAnswer) {
      if (!broken) {
        expected.put(id, onAnswer);
      }
      return !broken;
    }

    @Override
    public void onNext(BatchResponse frame) {
      if (frame.hasReplies()) {
        replyPieces.add(Results.toBytes(frame.getReplies().getReplies()));
        if (frame.getReplies().getMore()) {
          return;
        }
      }
      Answer answer = Frames.toAnswer(frame, replyPieces);
      replyPieces.clear();
      Consumer<Answer> onAnswer;
      synchronized (this) {
        onAnswer = expected.remove(frame.getId());
      }
      if (onAnswer != null) {
        onAnswer.accept(answer);
      }
    }

    @Override
    public void onError(Throwable cause) {
      onCompleted();
    }

    @Override
    public void onCompleted() {
      List<Consumer<Answer>> unanswered;
      synchronized (this) {
        broken = true;
        unanswered = List.copyOf(expected.values());
        expected.clear();
      }
      unanswered.forEach(onAnswer -> onAnswer.accept(Answer.Problem.LOST));
    }
  }
}
