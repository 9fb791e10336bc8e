package io.redoubt.proto.auth;

import com.google.common.base.Throwables;
import io.grpc.ChannelCredentials;
import io.grpc.Status;
import io.grpc.TlsChannelCredentials;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.CertPathBuilderException;
import java.security.cert.CertPathValidatorException;
import java.security.cert.CertificateExpiredException;
import java.security.cert.CertificateNotYetValidException;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLException;

/** TLS at the calling end of a gRPC connection. */
public final class ClientTls {
  private ClientTls() {}

  /** Accepts a node whose certificate is from a CA in this file, and names the host dialled. */
  public static ChannelCredentials trusting(Path caFile) throws IOException {
    return TlsChannelCredentials.newBuilder()
        .trustManager(Certificates.trusting(Certificates.read(caFile)))
        .build();
  }

  /** Says of the node what went wrong, if a call's failure looks like a matter of TLS. */
  public static Optional<String> diagnose(Status status) {
    Throwable cause = status.getCause();
    List<Throwable> causes = cause == null ? List.of() : Throwables.getCausalChain(cause);
    String detail =
        String.valueOf(
            cause == null ? status.getDescription() : Throwables.getRootCause(cause).getMessage());
    if (has(causes, CertificateExpiredException.class)
        || has(causes, CertificateNotYetValidException.class)) {
      return Optional.of("its certificate is not valid at this time: " + detail);
    }
    if (has(causes, CertPathBuilderException.class)
        || has(causes, CertPathValidatorException.class)) {
      return Optional.of("its certificate is not from a trusted CA");
    }
    if (has(causes, GeneralSecurityException.class)) {
      return Optional.of("its certificate does not fit: " + detail);
    }
    if (has(causes, SSLException.class)) {
      boolean plain = detail.contains("not an SSL/TLS") || detail.contains("WRONG_VERSION_NUMBER");
      return Optional.of(plain ? "it does not use TLS" : "TLS failed: " + detail);
    }
    return detail.contains("Network closed") || detail.contains("Connection reset")
        ? Optional.of("it hung up, as happens when only one side uses TLS")
        : Optional.empty();
  }

  private static boolean has(List<Throwable> causes, Class<?> type) {
    return causes.stream().anyMatch(type::isInstance);
  }
}
