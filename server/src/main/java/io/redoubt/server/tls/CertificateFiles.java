package io.redoubt.server.tls;

import com.google.common.net.InetAddresses;
import io.redoubt.proto.auth.Certificates;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.PublicKey;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Locale;

/**
 * Keeps a CA and a node's certificate in a directory.
 *
 * <p>Invariant: a certificate is written after its key and its issuer, and deleted before either is
 * replaced. So whatever an interrupted run leaves fits together, and the next run completes it.
 */
public final class CertificateFiles {
  public static final String CA = "ca.crt";
  public static final String CA_KEY = "ca.key";
  public static final String NODE = "node.crt";
  public static final String NODE_KEY = "node.key";

  private static final List<String> LOOPBACK = List.of("localhost", "127.0.0.1", "::1");

  private CertificateFiles() {}

  /**
   * Writes what is missing.
   *
   * @param hosts for the node's certificate; if empty, those that it has, or else loopback
   * @param renew whether to replace the node's certificate, keeping its key
   */
  public static void complete(
      SecretsDirectory directory, List<String> hosts, boolean renew, Instant now)
      throws IOException, GeneralSecurityException {
    List<String> asked = hosts.stream().map(CertificateFiles::canonical).distinct().toList();
    if (!directory.has(NODE) || !directory.has(NODE_KEY)) {
      Issuer issuer = issuer(directory, now);
      KeyPair keys = Issuer.newKeys();
      directory.delete(NODE);
      directory.writeKey(NODE_KEY, keys.getPrivate().getEncoded());
      issue(directory, issuer, keys.getPublic(), asked.isEmpty() ? LOOPBACK : asked, now);
      return;
    }
    if (!directory.has(CA)) {
      throw new IOException(
          "%s is missing; put it back, or delete %s to start with a new CA"
              .formatted(directory.file(CA), NODE));
    }
    X509Certificate current = Certificates.read(directory.file(NODE)).get(0);
    List<String> named = hostsOf(current);
    List<String> lacking = asked.stream().filter(host -> !named.contains(host)).toList();
    if (renew) {
      List<String> wanted = asked.isEmpty() ? named : asked;
      issue(directory, issuer(directory, now), current.getPublicKey(), wanted, now);
    } else if (!lacking.isEmpty()) {
      throw new IOException(
          "%s does not name %s; add --renew to replace it"
              .formatted(directory.file(NODE), String.join(", ", lacking)));
    }
  }

  private static void issue(
      SecretsDirectory directory, Issuer issuer, PublicKey key, List<String> hosts, Instant now)
      throws IOException, GeneralSecurityException {
    directory.writeCertificate(NODE, issuer.issue(key, hosts, now).getEncoded());
  }

  private static Issuer issuer(SecretsDirectory directory, Instant now)
      throws IOException, GeneralSecurityException {
    if (directory.has(CA)) {
      Issuer kept =
          new Issuer(
              Certificates.read(directory.file(CA)).get(0), Keys.read(directory.file(CA_KEY)));
      if (!Keys.arePair(kept.key, kept.certificate.getPublicKey())) {
        throw new IOException(directory.file(CA_KEY) + " is not the key of " + CA);
      }
      return kept;
    }
    Issuer fresh = Issuer.create(now);
    directory.delete(NODE);
    directory.writeKey(CA_KEY, fresh.key.getEncoded());
    directory.writeCertificate(CA, fresh.certificate.getEncoded());
    return fresh;
  }

  private static List<String> hostsOf(X509Certificate certificate) throws GeneralSecurityException {
    Collection<List<?>> names = certificate.getSubjectAlternativeNames();
    return names == null
        ? List.of()
        : names.stream().map(name -> canonical(name.get(1).toString())).toList();
  }

  private static String canonical(String host) {
    return InetAddresses.isInetAddress(host)
        ? InetAddresses.toAddrString(InetAddresses.forString(host))
        : host.toLowerCase(Locale.ROOT);
  }
}
