package io.redoubt.client.internal.routing;

import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import java.util.concurrent.CompletableFuture;

/** Turns gRPC's callbacks for a call with one response into a future. */
public final class Unary<T> extends CompletableFuture<T> implements StreamObserver<T> {
  @Override
  public void onNext(T response) {
    complete(response);
  }

  @Override
  public void onError(Throwable failure) {
    completeExceptionally(failure);
  }

  @Override
  public void onCompleted() {
    // It has an effect only if the response is missing.
    if (!isDone()) {
      onError(Status.INTERNAL.withDescription("no response").asException());
    }
  }
}
