package io.redoubt.proto.auth;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509ExtendedTrustManager;

/** Reads PEM files for nodes and clients. Each failure is one line that starts with the file. */
public final class Certificates {
  private static final int MAX_FILE_BYTES = 4 << 20;

  /** The JDK's own reader fails on a byte order mark, or a key in the same file. */
  private static final Pattern BLOCK = Pattern.compile("-----BEGIN CERTIFICATE-----([^-]*)");

  private Certificates() {}

  /** The file's certificates in order, of which there is at least one. */
  public static List<X509Certificate> read(Path file) throws IOException {
    List<X509Certificate> certificates = new ArrayList<>();
    for (Matcher block = BLOCK.matcher(text(file)); block.find(); ) {
      try {
        InputStream der = new ByteArrayInputStream(Base64.getMimeDecoder().decode(block.group(1)));
        certificates.add(
            (X509Certificate) CertificateFactory.getInstance("X.509").generateCertificate(der));
      } catch (CertificateException | IllegalArgumentException e) {
        throw new IOException(file + " holds a damaged certificate", e);
      }
    }
    if (certificates.isEmpty()) {
      throw new IOException(file + " holds no PEM certificate (BEGIN CERTIFICATE, in ASCII)");
    }
    return List.copyOf(certificates);
  }

  /** A PEM file's content, one character for each byte. */
  public static String text(Path file) throws IOException {
    byte[] bytes;
    try (InputStream in = Files.newInputStream(file)) {
      bytes = in.readNBytes(MAX_FILE_BYTES + 1);
    } catch (NoSuchFileException e) {
      throw new IOException(file + " does not exist", e);
    } catch (IOException e) {
      String reason = e instanceof AccessDeniedException ? "permission denied" : e.getMessage();
      throw new IOException(file + " cannot be read: " + reason, e);
    }
    if (bytes.length > MAX_FILE_BYTES) {
      throw new IOException(file + " is larger than 4 MiB, too large for a PEM file");
    }
    return new String(bytes, ISO_8859_1);
  }

  /** Trusts these authorities and no others. */
  public static X509ExtendedTrustManager trusting(List<X509Certificate> authorities) {
    try {
      KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
      store.load(null, null);
      for (X509Certificate authority : authorities) {
        store.setCertificateEntry("ca" + store.size(), authority);
      }
      TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
      factory.init(store);
      return (X509ExtendedTrustManager) factory.getTrustManagers()[0];
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalStateException(e);
    }
  }
}
