package io.redoubt.raft.transport;

import static java.util.Objects.requireNonNull;

import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientInterceptor;
import io.grpc.ForwardingClientCall.SimpleForwardingClientCall;
import io.grpc.ForwardingClientCallListener.SimpleForwardingClientCallListener;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import org.jspecify.annotations.Nullable;

/**
 * Makes a channel look its host up again when the node there refuses our proof. Containers can swap
 * addresses, and gRPC would keep a healthy connection to the wrong node for ever.
 */
final class Redial implements ClientInterceptor {
  private volatile @Nullable ManagedChannel channel;

  private Redial() {}

  static ManagedChannel build(ManagedChannelBuilder<?> builder) {
    Redial redial = new Redial();
    ManagedChannel built = builder.intercept(redial).build();
    redial.channel = built;
    return built;
  }

  @Override
  public <Q, R> ClientCall<Q, R> interceptCall(
      MethodDescriptor<Q, R> method, CallOptions options, Channel next) {
    return new SimpleForwardingClientCall<>(next.newCall(method, options)) {
      @Override
      public void start(Listener<R> listener, Metadata headers) {
        super.start(
            new SimpleForwardingClientCallListener<>(listener) {
              @Override
              public void onClose(Status status, Metadata trailers) {
                if (status.getCode() == Status.Code.UNAUTHENTICATED) {
                  requireNonNull(channel).enterIdle();
                }
                super.onClose(status, trailers);
              }
            },
            headers);
      }
    };
  }
}
