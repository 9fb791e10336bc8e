package io.redoubt.raft.transport;

import io.grpc.netty.shaded.io.grpc.netty.GrpcSslContexts;
import io.grpc.netty.shaded.io.netty.handler.ssl.ClientAuth;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContext;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContextBuilder;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.security.PrivateKey;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.X509ExtendedTrustManager;

/**
 * Mutual TLS between peers: both ends show a certificate of the cluster's CA.
 *
 * <p>The node that is called must also be named in its certificate, before the caller sends its
 * proof of the secret. The host that was dialled will do, and so will the node's id, which stays
 * the same when its address changes.
 */
public final class PeerTls {
  private static final int DNS_NAME = 2;

  private final PrivateKey key;
  private final List<X509Certificate> chain;
  private final X509ExtendedTrustManager authorities;

  /** By peer. A context is costly, and a peer that is down is dialled several times a second. */
  private final Map<String, SslContext> callers = new ConcurrentHashMap<>();

  public PeerTls(
      PrivateKey key, List<X509Certificate> chain, X509ExtendedTrustManager authorities) {
    this.key = key;
    this.chain = chain;
    this.authorities = authorities;
  }

  SslContext forListening() {
    return forGrpc(
        SslContextBuilder.forServer(key, chain)
            .trustManager(authorities)
            .clientAuth(ClientAuth.REQUIRE));
  }

  SslContext forCalling(String peer) {
    return callers.computeIfAbsent(
        peer,
        id ->
            forGrpc(
                SslContextBuilder.forClient().keyManager(key, chain).trustManager(new Callee(id))));
  }

  /** Finishes a context with the protocols and ciphers that gRPC needs. */
  public static SslContext forGrpc(SslContextBuilder builder) {
    try {
      return GrpcSslContexts.configure(builder).build();
    } catch (SSLException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Judges the certificate of one peer. */
  private final class Callee extends X509ExtendedTrustManager {
    private final String id;

    Callee(String id) {
      this.id = id;
    }

    @Override
    public void checkServerTrusted(X509Certificate[] shown, String type, SSLEngine engine)
        throws CertificateException {
      if (namesId(shown[0])) {
        authorities.checkServerTrusted(shown, type);
      } else {
        // Given the engine, the JDK checks the host as well.
        authorities.checkServerTrusted(shown, type, engine);
      }
    }

    private boolean namesId(X509Certificate certificate) throws CertificateException {
      Collection<List<?>> names = certificate.getSubjectAlternativeNames();
      return names != null
          && names.stream()
              .filter(name -> name.get(0).equals(DNS_NAME))
              .anyMatch(name -> id.equalsIgnoreCase(name.get(1).toString()));
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
      return authorities.getAcceptedIssuers();
    }

    @Override
    public void checkServerTrusted(X509Certificate[] shown, String type) {
      throw unused();
    }

    @Override
    public void checkServerTrusted(X509Certificate[] shown, String type, Socket socket) {
      throw unused();
    }

    @Override
    public void checkClientTrusted(X509Certificate[] shown, String type) {
      throw unused();
    }

    @Override
    public void checkClientTrusted(X509Certificate[] shown, String type, Socket socket) {
      throw unused();
    }

    @Override
    public void checkClientTrusted(X509Certificate[] shown, String type, SSLEngine engine) {
      throw unused();
    }

    private UnsupportedOperationException unused() {
      return new UnsupportedOperationException("only for calling " + id + " through an engine");
    }
  }
}
