package io.redoubt.server.grpc;

import io.grpc.Status;
import io.grpc.SynchronizationContext;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import io.redoubt.proto.origin.Answer;
import io.redoubt.proto.origin.Frames;
import io.redoubt.proto.origin.Request;
import io.redoubt.proto.v1.BatchRequest;
import io.redoubt.proto.v1.BatchResponse;
import io.redoubt.proto.wire.MalformedException;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.shard.Line;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One origin's stream of batches. It takes on a few requests at a time, and none while the origin
 * is not reading its responses, so a stream holds a bounded amount of memory.
 */
final class BatchStream implements StreamObserver<BatchRequest> {
  private static final Logger LOG = LoggerFactory.getLogger(BatchStream.class);

  /** An origin has two writes, a read, a search and a listener at most. */
  private static final int MAX_RUNNING = 6;

  /** Frames are asked for in bunches, because each request for more wakes the I/O thread. */
  private static final int CREDIT_BUNCH = 8;

  private final ServerCallStreamObserver<BatchResponse> responses;
  private final IntFunction<@Nullable Line> connect;
  private final Map<Integer, Line> lines = new HashMap<>();
  private final TransitBudget budget;

  /** Runs this class's steps one at a time, on whichever thread comes first. */
  private final SynchronizationContext serial =
      new SynchronizationContext((thread, bug) -> crashed(bug));

  private final Deque<BatchRequest> inbox = new ArrayDeque<>();
  private final Deque<BatchResponse> outbox = new ArrayDeque<>();
  private long unsentBytes;
  private int running;
  private int creditsOwed;
  private boolean ending;
  private boolean ended;

  BatchStream(
      StreamObserver<BatchResponse> responses,
      IntFunction<@Nullable Line> connect,
      TransitBudget budget) {
    this.budget = budget;
    this.responses = (ServerCallStreamObserver<BatchResponse>) responses;
    this.connect = connect;
    this.responses.disableAutoRequest();
    this.responses.setOnReadyHandler(() -> serial.execute(this::startMore));
    this.responses.setOnCancelHandler(() -> serial.execute(this::closed));
    this.responses.setOnCloseHandler(() -> serial.execute(this::closed));
    this.responses.request(2 * CREDIT_BUNCH);
  }

  @Override
  public void onNext(BatchRequest frame) {
    serial.execute(
        () -> {
          if (!ended && budget.tryTake(frame.getSerializedSize())) {
            inbox.add(frame);
            startMore();
          } else {
            fail(
                Status.RESOURCE_EXHAUSTED.withDescription(
                    "the node has no room for this batch now"));
          }
        });
  }

  private void startMore() {
    while (!ended && !outbox.isEmpty() && responses.isReady()) {
      responses.onNext(outbox.removeFirst());
    }
    if (unsentBytes > 0 && outbox.isEmpty() && responses.isReady()) {
      budget.release(unsentBytes);
      unsentBytes = 0;
    }
    while (!ended
        && !inbox.isEmpty()
        && running < MAX_RUNNING
        && outbox.isEmpty()
        && responses.isReady()) {
      start(inbox.removeFirst());
      if (++creditsOwed == CREDIT_BUNCH) {
        creditsOwed = 0;
        responses.request(CREDIT_BUNCH);
      }
    }
    if (ending && !ended && inbox.isEmpty() && running == 0 && outbox.isEmpty()) {
      ended = true;
      responses.onCompleted();
    }
  }

  private void start(BatchRequest frame) {
    running++;
    budget.release(frame.getSerializedSize());
    long id = frame.getId();
    Consumer<Answer> onAnswer = answer -> answered(id, answer);
    try {
      Request request = Frames.toRequest(frame);
      Line replica = lines.computeIfAbsent(frame.getGroup(), connect::apply);
      if (replica == null) {
        onAnswer.accept(Answer.Problem.REFUSED);
      } else {
        replica.send(request, onAnswer);
      }
    } catch (MalformedException e) {
      fail(Status.INVALID_ARGUMENT.withDescription(e.getMessage()));
    }
  }

  /** Packs on the thread that made the answer, which for a large one is never an I/O thread. */
  private void answered(long id, Answer answer) {
    if (answer instanceof Answer.Malformed malformed) {
      serial.execute(() -> fail(Status.INVALID_ARGUMENT.withDescription(malformed.reason())));
      return;
    }
    long wanted =
        answer instanceof Answer.Replies replies
            ? TransitBudget.chargeFor(Reply.array(replies.replies()))
            : 0;
    boolean fits = budget.tryTake(wanted);
    // With no room for its replies, the origin is told to ask again.
    List<BatchResponse> frames = Frames.toFrames(id, fits ? answer : Answer.Problem.LOST);
    serial.execute(() -> queue(frames, fits ? wanted : 0));
  }

  private void queue(List<BatchResponse> frames, long chargedBytes) {
    running--;
    if (ended) {
      budget.release(chargedBytes);
    } else {
      unsentBytes += chargedBytes;
      outbox.addAll(frames);
      startMore();
    }
  }

  /** gRPC holds nothing more for this stream. */
  private void closed() {
    ended = true;
    budget.release(unsentBytes + inbox.stream().mapToLong(BatchRequest::getSerializedSize).sum());
    unsentBytes = 0;
    inbox.clear();
    outbox.clear();
    lines.values().forEach(Line::close);
  }

  private void crashed(Throwable bug) {
    LOG.error("A batch stream failed", bug);
    fail(Status.INTERNAL);
  }

  private void fail(Status status) {
    if (!ended) {
      ended = true;
      responses.onError(status.asRuntimeException());
    }
  }

  @Override
  public void onError(Throwable cause) {
    serial.execute(() -> ended = true);
  }

  @Override
  public void onCompleted() {
    serial.execute(
        () -> {
          ending = true;
          startMore();
        });
  }
}
