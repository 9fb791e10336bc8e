package io.redoubt.server.tls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redoubt.proto.auth.Certificates;
import io.redoubt.server.cluster.StartupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.UnaryOperator;
import org.bouncycastle.asn1.sec.ECPrivateKey;
import org.bouncycastle.asn1.sec.SECObjectIdentifiers;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.util.io.pem.PemObject;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsTest {
  @TempDir Path directory;
  private Path certificate;
  private Path key;
  private Path ca;

  @BeforeEach
  void issue() throws Exception {
    complete(directory, false, Instant.now());
    certificate = directory.resolve("node.crt");
    key = directory.resolve("node.key");
    ca = directory.resolve("ca.crt");
  }

  @Test
  void filesFromWindowsAreRead() throws IOException {
    Instant expiry = load().expiry();
    for (Path file : List.of(certificate, key, ca)) {
      edit(file, text -> "\uFEFF" + text.replace("\n", "\r\n").strip());
    }
    assertThat(load().expiry()).isEqualTo(expiry);
  }

  @Test
  void oneFileMayHoldTheKeyAndTheChain() throws IOException {
    Files.writeString(
        key, Files.readString(certificate) + Files.readString(key) + Files.readString(ca));
    certificate = key;
    assertThat(load().expiry()).isAfter(Instant.now());
  }

  @Test
  void aSec1KeyIsRead() throws IOException {
    var original = (java.security.interfaces.ECPrivateKey) Keys.read(key);
    ECPrivateKey sec1 = new ECPrivateKey(256, original.getS(), SECObjectIdentifiers.secp256r1);
    write(
        key,
        new PemObject("EC PARAMETERS", SECObjectIdentifiers.secp256r1.getEncoded()),
        new PemObject("EC PRIVATE KEY", sec1.getEncoded()));
    assertThat(load().expiry()).isAfter(Instant.now());
  }

  @Test
  void aPkcs1KeyIsRead() throws Exception {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
    generator.initialize(2048);
    KeyPair rsa = generator.generateKeyPair();
    write(key, rsa.getPrivate());
    assertThat(key).content().startsWith("-----BEGIN RSA PRIVATE KEY");
    assertRefused("node.key is not the key of the first certificate");

    Issuer issuer = new Issuer(first(ca), Keys.read(directory.resolve("ca.key")));
    write(certificate, issuer.issue(rsa.getPublic(), List.of("n1"), Instant.now()));
    assertThat(load().expiry()).isAfter(Instant.now());
  }

  @Test
  void aBadKeyIsNamed() throws Exception {
    String good = Files.readString(key);
    Files.writeString(key, good.substring(0, good.length() / 2));
    assertRefused("node.key holds a key that is damaged");
    Files.writeString(key, good.replace("PRIVATE", "ENCRYPTED PRIVATE"));
    assertRefused("node.key is encrypted");
    Files.writeString(key, good.replaceFirst("\n", "\nProc-Type: 4,ENCRYPTED\n"));
    assertRefused("node.key is encrypted");
    write(key, new PemObject("PRIVATE KEY", edwardsKey().getEncoded()));
    assertRefused("RSA");
    write(key, new PemObject("PRIVATE KEY", Issuer.newKeys().getPrivate().getEncoded()));
    assertRefused("node.key is not the key");
    Files.writeString(key, Files.readString(certificate));
    assertRefused("node.key holds no PEM private key");
    Files.delete(key);
    assertRefused("node.key does not exist");
  }

  @Test
  void aBadCertificateIsNamed() throws Exception {
    complete(directory, true, Instant.now().minus(Duration.ofDays(900)));
    assertRefused("node.crt expired at");
    complete(directory, true, Instant.now().plus(Duration.ofDays(2)));
    assertRefused("node.crt is not valid before");
    complete(directory, true, Instant.now());
    write(ca, Issuer.create(Instant.now()).certificate);
    assertRefused("node.crt is not a server certificate from a CA in");
    write(ca, Issuer.create(Instant.now().minus(Duration.ofDays(4000))).certificate);
    assertRefused("ca.crt expired at");
    edit(certificate, text -> text.substring(0, 200));
    assertRefused("node.crt holds a damaged certificate");
    Files.write(certificate, first(ca).getEncoded());
    assertRefused("node.crt holds no PEM certificate");
  }

  private static PrivateKey edwardsKey() throws Exception {
    return KeyPairGenerator.getInstance("Ed25519").generateKeyPair().getPrivate();
  }

  private Tls load() {
    return Tls.load(certificate, key, ca, true);
  }

  private void assertRefused(String cause) {
    assertThatThrownBy(this::load).isInstanceOf(StartupException.class).hasMessageContaining(cause);
  }

  private static void complete(Path path, boolean renew, Instant now) throws Exception {
    try (SecretsDirectory secrets = new SecretsDirectory(path)) {
      CertificateFiles.complete(secrets, List.of(), renew, now);
    }
  }

  private static X509Certificate first(Path file) throws IOException {
    return Certificates.read(file).get(0);
  }

  private static void edit(Path file, UnaryOperator<String> change) throws IOException {
    Files.writeString(file, change.apply(Files.readString(file)));
  }

  private static void write(Path file, Object... blocks) throws IOException {
    try (JcaPEMWriter pem = new JcaPEMWriter(Files.newBufferedWriter(file))) {
      for (Object block : blocks) {
        pem.writeObject(block);
      }
    }
  }
}
