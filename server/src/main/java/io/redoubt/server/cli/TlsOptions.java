package io.redoubt.server.cli;

import io.redoubt.server.cluster.StartupException;
import io.redoubt.server.tls.Tls;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code redoubt server} that turn TLS on. */
final class TlsOptions {
  @Option(
      names = "--tls-cert-file",
      paramLabel = "FILE",
      converter = Values.Location.class,
      description = "This node's certificate, in PEM. With the next two, every port uses TLS.")
  @Nullable Path certificate;

  @Option(
      names = "--tls-key-file",
      paramLabel = "FILE",
      converter = Values.Location.class,
      description = "The certificate's private key.")
  @Nullable Path key;

  @Option(
      names = "--tls-ca-cert-file",
      paramLabel = "FILE",
      converter = Values.Location.class,
      description = "The CA that issues the certificates of all nodes.")
  @Nullable Path authorities;

  /** Null if TLS is off. */
  @Nullable Tls load(boolean hasPeers) {
    if (certificate == null && key == null && authorities == null) {
      return null;
    }
    return Tls.load(
        given(certificate, "--tls-cert-file"),
        given(key, "--tls-key-file"),
        given(authorities, "--tls-ca-cert-file"),
        hasPeers);
  }

  private static Path given(@Nullable Path file, String option) {
    if (file == null) {
      throw new StartupException("TLS needs " + option + " as well");
    }
    return file;
  }
}
