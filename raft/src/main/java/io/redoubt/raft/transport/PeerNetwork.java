package io.redoubt.raft.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.hash.Hashing;
import com.google.common.net.HostAndPort;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.ServerInterceptors;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.stub.MetadataUtils;
import io.grpc.util.MutableHandlerRegistry;
import io.redoubt.raft.RaftGroup;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/**
 * A node's peer port, and its channels to other nodes' peer ports.
 *
 * <p>Every call carries a keyed hash of the cluster id and of the id of the node it is meant for.
 * That proves the cluster secret without sending it, and keeps out a node of another cluster that
 * has taken over a peer's address. Nothing is parsed before the hash has been checked.
 */
public final class PeerNetwork implements AutoCloseable {
  /** In place of a cluster id, for the calls by which nodes found a cluster. */
  public static final String NO_CLUSTER = "";

  private static final int MAX_MESSAGE_BYTES = 2 * RaftGroup.MAX_ENTRY_BYTES;
  private static final Metadata.Key<byte[]> PROOF =
      Metadata.Key.of("redoubt-proof-bin", Metadata.BINARY_BYTE_MARSHALLER);

  private final String self;
  private final byte[] secret;
  private final @Nullable PeerTls tls;
  private final MutableHandlerRegistry services = new MutableHandlerRegistry();
  private final EventLoops incoming = new EventLoops("peer-in", EventLoops.defaultThreads());
  private final Server server;

  /**
   * Binds the port. {@code secret} may be empty. With {@code tls}, peers need a certificate too.
   */
  public PeerNetwork(String self, InetSocketAddress address, String secret, @Nullable PeerTls tls)
      throws IOException {
    this.tls = tls;
    this.self = self;
    this.secret = ("redoubt/" + secret).getBytes(UTF_8);
    try {
      server =
          incoming
              .server(address)
              .sslContext(tls == null ? null : tls.forListening())
              .maxInboundMessageSize(MAX_MESSAGE_BYTES)
              .fallbackHandlerRegistry(services)
              .build()
              .start();
    } catch (IOException e) {
      incoming.close();
      throw e;
    }
  }

  public String self() {
    return self;
  }

  /** Offers a service to the peers that know the secret and this cluster id. */
  public void serve(String clusterId, ServerServiceDefinition service) {
    byte[] expected = proof(clusterId, self);
    services.addService(
        ServerInterceptors.intercept(
            service,
            new ServerInterceptor() {
              @Override
              public <Q, R> ServerCall.Listener<Q> interceptCall(
                  ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
                if (MessageDigest.isEqual(expected, headers.get(PROOF))) {
                  return next.startCall(call, headers);
                }
                call.close(Status.UNAUTHENTICATED, new Metadata());
                return new ServerCall.Listener<>() {};
              }
            }));
  }

  /** A new channel to a peer, which ends with {@code loops} at the latest. */
  public ManagedChannel dial(String clusterId, String peer, HostAndPort address, EventLoops loops) {
    Metadata headers = new Metadata();
    headers.put(PROOF, proof(clusterId, peer));
    NettyChannelBuilder channel = loops.channel(address);
    if (tls != null) {
      channel.useTransportSecurity().sslContext(tls.forCalling(peer));
    }
    return loops.adopt(
        Redial.build(
            channel
                .intercept(MetadataUtils.newAttachHeadersInterceptor(headers))
                .maxInboundMessageSize(MAX_MESSAGE_BYTES)
                .keepAliveTime(10, SECONDS)
                .keepAliveTimeout(10, SECONDS)));
  }

  private byte[] proof(String clusterId, String receiver) {
    return Hashing.hmacSha256(secret).hashString(clusterId + "/" + receiver, UTF_8).asBytes();
  }

  @Override
  public void close() {
    incoming.closeWith(server);
  }
}
