package io.redoubt.server.backup;

import com.google.common.base.Throwables;
import io.grpc.Status;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import io.redoubt.raft.Threads;
import io.redoubt.server.backup.v1.BackupGrpc;
import io.redoubt.server.backup.v1.Block;
import io.redoubt.server.backup.v1.CaptureRequest;
import io.redoubt.server.backup.v1.CaptureResponse;
import io.redoubt.server.backup.v1.ReadRequest;
import io.redoubt.server.shard.BackupView;
import io.redoubt.server.shard.BackupViews;
import io.redoubt.server.shard.Store;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.IntFunction;

/** The calls of {@code backup.proto}. Each view is streamed by a thread of its own. */
public final class BackupService extends BackupGrpc.BackupImplBase {
  private final Captures captures;
  private final IntFunction<Optional<BackupViews>> views;

  /** {@code views} gives those of this node's replica of a group. */
  public BackupService(Store store, IntFunction<Optional<BackupViews>> views) {
    this.captures = new Captures(store);
    this.views = views;
  }

  @Override
  public void capture(CaptureRequest request, StreamObserver<CaptureResponse> response) {
    var unused =
        captures
            .take()
            .whenComplete(
                (captured, failure) -> {
                  if (failure == null) {
                    response.onNext(captured);
                    response.onCompleted();
                  } else {
                    fail(response, Status.ABORTED, failure);
                  }
                });
  }

  @Override
  public void read(ReadRequest request, StreamObserver<Block> response) {
    Optional<BackupView> view =
        views.apply(request.getGroup()).flatMap(group -> group.claim(request.getId()));
    if (view.isEmpty()) {
      response.onError(Status.NOT_FOUND.asException());
      return;
    }
    ServerCallStreamObserver<Block> call = (ServerCallStreamObserver<Block>) response;
    Semaphore news = new Semaphore(0);
    call.setOnReadyHandler(news::release);
    call.setOnCancelHandler(news::release);
    Threads.named("backup").newThread(() -> stream(view.get(), call, news)).start();
  }

  private static void stream(
      BackupView view, ServerCallStreamObserver<Block> call, Semaphore news) {
    try (view) {
      call.onNext(Block.newBuilder().setKeysInView(view.keys()).build());
      BlockCutter.cut(view, block -> sendWhenReady(block, call, news));
    } catch (RuntimeException e) {
      fail(call, Status.INTERNAL, e);
      return;
    }
    call.onCompleted();
  }

  private static void sendWhenReady(
      Block block, ServerCallStreamObserver<Block> call, Semaphore news) {
    while (!call.isReady() && !call.isCancelled()) {
      news.acquireUninterruptibly();
    }
    if (call.isCancelled()) {
      throw Status.CANCELLED.asRuntimeException();
    }
    call.onNext(block);
  }

  private static void fail(StreamObserver<?> call, Status status, Throwable cause) {
    call.onError(status.withDescription(Throwables.getRootCause(cause).getMessage()).asException());
  }
}
