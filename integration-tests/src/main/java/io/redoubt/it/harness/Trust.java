package io.redoubt.it.harness;

import io.grpc.ChannelCredentials;
import io.redoubt.proto.auth.Certificates;
import io.redoubt.proto.auth.ClientTls;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;

/** What clients need in order to trust one CA, such as {@link ClusterNode#caFile}. */
public final class Trust {
  private Trust() {}

  /** For sockets, Redis clients and HTTP clients. */
  public static SSLContext context(Path caFile) {
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(
          null, new TrustManager[] {Certificates.trusting(Certificates.read(caFile))}, null);
      return context;
    } catch (IOException | GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  /** For gRPC channels. */
  public static ChannelCredentials credentials(Path caFile) {
    try {
      return ClientTls.trusting(caFile);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
