package io.redoubt.server.tls;

import com.google.common.base.Throwables;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContext;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContextBuilder;
import io.redoubt.proto.auth.Certificates;
import io.redoubt.raft.transport.PeerTls;
import io.redoubt.server.cluster.StartupException;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.X509ExtendedTrustManager;
import org.slf4j.LoggerFactory;

/**
 * A node's certificate, its key and the authorities that it trusts, in the form that each port
 * needs. They are checked against each other when read, since a failed handshake explains little.
 */
public final class Tls {
  private static final String CLIENT_AUTH = "1.3.6.1.5.5.7.3.2";
  private static final Duration NOTICE = Duration.ofDays(30);

  private final Path certificateFile;
  private final List<X509Certificate> chain;
  private final PrivateKey key;
  private final X509ExtendedTrustManager authorities;

  /**
   * Reads three PEM files.
   *
   * @param hasPeers whether the certificate must also serve for calling other nodes
   * @throws StartupException with the file at fault and the cause
   */
  public static Tls load(Path certificateFile, Path keyFile, Path caFile, boolean hasPeers) {
    try {
      Tls tls = new Tls(certificateFile, keyFile, caFile);
      List<String> uses = tls.chain.get(0).getExtendedKeyUsage();
      if (hasPeers && uses != null && !uses.contains(CLIENT_AUTH)) {
        throw new IOException(certificateFile + " lacks the usage clientAuth, which peers need");
      }
      return tls;
    } catch (IOException | CertificateException e) {
      throw new StartupException("Cannot use TLS: " + e.getMessage(), e);
    }
  }

  private Tls(Path certificateFile, Path keyFile, Path caFile) throws IOException {
    this.certificateFile = certificateFile;
    chain = Certificates.read(certificateFile);
    key = Keys.read(keyFile);
    if (!Keys.arePair(key, chain.get(0).getPublicKey())) {
      throw new IOException(
          keyFile + " is not the key of the first certificate in " + certificateFile);
    }
    Optional<String> untimely = chain.stream().flatMap(it -> untimely(it).stream()).findFirst();
    if (untimely.isPresent()) {
      throw new IOException(certificateFile + untimely.get());
    }
    authorities = Certificates.trusting(currentAuthorities(caFile));
    try {
      authorities.checkServerTrusted(chain.toArray(X509Certificate[]::new), "UNKNOWN");
    } catch (CertificateException e) {
      throw new IOException(
          "%s is not a server certificate from a CA in %s (%s)"
              .formatted(certificateFile, caFile, Throwables.getRootCause(e).getMessage()),
          e);
    }
  }

  /** The JDK would trust an expired authority, but other clients do not. */
  private static List<X509Certificate> currentAuthorities(Path file) throws IOException {
    List<X509Certificate> all = Certificates.read(file);
    List<X509Certificate> current = all.stream().filter(it -> untimely(it).isEmpty()).toList();
    if (current.isEmpty()) {
      throw new IOException(file + untimely(all.get(0)).orElseThrow());
    }
    return current;
  }

  private static Optional<String> untimely(X509Certificate certificate) {
    Instant start = certificate.getNotBefore().toInstant();
    Instant end = certificate.getNotAfter().toInstant();
    Instant now = Instant.now();
    if (now.isBefore(start)) {
      return Optional.of(" is not valid before " + start);
    }
    return now.isAfter(end) ? Optional.of(" expired at " + end) : Optional.empty();
  }

  /** When this node's certificate ends. */
  public Instant expiry() {
    return chain.get(0).getNotAfter().toInstant();
  }

  public void warnOfExpiry() {
    if (Instant.now().plus(NOTICE).isAfter(expiry())) {
      LoggerFactory.getLogger(Tls.class).warn("{} expires at {}", certificateFile, expiry());
    }
  }

  /** A new context for the RESP or the HTTP port. Clients show no certificate. */
  public SSLContext sslContext() {
    try {
      char[] noPassword = {};
      KeyStore store = KeyStore.getInstance("JKS");
      store.load(null, null);
      store.setKeyEntry("node", key, noPassword, chain.toArray(X509Certificate[]::new));
      KeyManagerFactory keys =
          KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      keys.init(store, noPassword);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keys.getKeyManagers(), new X509ExtendedTrustManager[] {authorities}, null);
      return context;
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The same for the gRPC port. */
  public SslContext grpcContext() {
    return PeerTls.forGrpc(SslContextBuilder.forServer(key, chain));
  }

  public PeerTls forPeers() {
    return new PeerTls(key, chain, authorities);
  }
}
