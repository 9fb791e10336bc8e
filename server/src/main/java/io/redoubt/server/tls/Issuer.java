package io.redoubt.server.tls;

import com.google.common.net.InetAddresses;
import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** A certificate authority of one cluster's own. */
final class Issuer {
  private static final Duration AUTHORITY_LIFE = Duration.ofDays(3650);

  /** The longest that Apple's systems accept. */
  private static final Duration NODE_LIFE = Duration.ofDays(825);

  /** Certificates start this much earlier, for machines whose clocks are behind. */
  private static final Duration BACKDATING = Duration.ofDays(1);

  private static final SecureRandom RANDOM = new SecureRandom();

  final X509Certificate certificate;
  final PrivateKey key;

  Issuer(X509Certificate certificate, PrivateKey key) {
    this.certificate = certificate;
    this.key = key;
  }

  /** A new authority. Its name is random, so that several can be trusted side by side. */
  static Issuer create(Instant now) throws GeneralSecurityException, IOException {
    KeyPair keys = newKeys();
    X500Principal name = new X500Principal("CN=Redoubt CA %08x".formatted(RANDOM.nextInt()));
    X509v3CertificateBuilder draft =
        draft(name, name, keys.getPublic(), now, AUTHORITY_LIFE)
            .addExtension(Extension.basicConstraints, true, new BasicConstraints(0))
            .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign));
    return new Issuer(sign(draft, keys.getPrivate()), keys.getPrivate());
  }

  static KeyPair newKeys() throws GeneralSecurityException {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
    generator.initialize(new ECGenParameterSpec("secp256r1"));
    return generator.generateKeyPair();
  }

  /** A certificate with which a node can both serve and call its peers. */
  X509Certificate issue(PublicKey nodeKey, List<String> hosts, Instant now)
      throws GeneralSecurityException, IOException {
    X500Principal issuer = certificate.getSubjectX500Principal();
    GeneralName[] names = hosts.stream().map(Issuer::nameOf).toArray(GeneralName[]::new);
    KeyPurposeId[] uses = {KeyPurposeId.id_kp_serverAuth, KeyPurposeId.id_kp_clientAuth};
    return sign(
        draft(issuer, new X500Principal("CN=Redoubt node"), nodeKey, now, NODE_LIFE)
            .addExtension(Extension.basicConstraints, true, new BasicConstraints(false))
            .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature))
            .addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(uses))
            .addExtension(Extension.subjectAlternativeName, false, new GeneralNames(names))
            .addExtension(
                Extension.authorityKeyIdentifier,
                false,
                new JcaX509ExtensionUtils().createAuthorityKeyIdentifier(certificate)),
        key);
  }

  private static GeneralName nameOf(String host) {
    return new GeneralName(
        InetAddresses.isInetAddress(host) ? GeneralName.iPAddress : GeneralName.dNSName, host);
  }

  private static X509v3CertificateBuilder draft(
      X500Principal issuer, X500Principal subject, PublicKey key, Instant now, Duration life)
      throws GeneralSecurityException, IOException {
    Instant start = now.minus(BACKDATING);
    BigInteger serial = new BigInteger(127, RANDOM);
    return new JcaX509v3CertificateBuilder(
            issuer, serial, Date.from(start), Date.from(start.plus(life)), subject, key)
        .addExtension(
            Extension.subjectKeyIdentifier,
            false,
            new JcaX509ExtensionUtils().createSubjectKeyIdentifier(key));
  }

  private static X509Certificate sign(X509v3CertificateBuilder draft, PrivateKey key)
      throws GeneralSecurityException {
    try {
      return new JcaX509CertificateConverter()
          .getCertificate(
              draft.build(new JcaContentSignerBuilder(Keys.signatureAlgorithm(key)).build(key)));
    } catch (OperatorCreationException e) {
      throw new GeneralSecurityException(e);
    }
  }
}
