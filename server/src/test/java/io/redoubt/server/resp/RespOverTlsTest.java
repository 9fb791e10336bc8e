package io.redoubt.server.resp;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.server.tls.CertificateFiles;
import io.redoubt.server.tls.SecretsDirectory;
import io.redoubt.server.tls.Tls;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Order, back-pressure, limits and half-closed connections are the same under TLS. */
class RespOverTlsTest extends RespServerTest {
  private static SSLContext context;

  @BeforeAll
  static void issue(@TempDir Path path) throws Exception {
    try (SecretsDirectory directory = new SecretsDirectory(path)) {
      CertificateFiles.complete(directory, List.of(), false, Instant.now());
    }
    context =
        Tls.load(path.resolve("node.crt"), path.resolve("node.key"), path.resolve("ca.crt"), false)
            .sslContext();
  }

  @Override
  SSLContext tls() {
    return context;
  }

  @Override
  Socket connect() throws IOException {
    Socket plain = super.connect();
    return context.getSocketFactory().createSocket(plain, "localhost", plain.getPort(), true);
  }

  @Test
  void aClientWithoutTlsIsToldSo() throws IOException {
    try (Socket plain = super.connect()) {
      plain.getOutputStream().write("SET a 1\r\n".getBytes(US_ASCII));
      assertThat(plain.getInputStream()).hasContent("-ERR this port needs TLS\r\n");
    }
  }
}
