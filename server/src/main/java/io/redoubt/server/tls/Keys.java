package io.redoubt.server.tls;

import io.redoubt.proto.auth.Certificates;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.interfaces.ECPrivateKey;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;

/** Reads private keys: RSA or EC, as PKCS#8, PKCS#1 or SEC1. */
final class Keys {
  private static final Pattern START = Pattern.compile("-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----");

  private Keys() {}

  /** The first key in the file. A failure is one line that starts with the file. */
  static PrivateKey read(Path file) throws IOException {
    String text = Certificates.text(file);
    Matcher start = START.matcher(text);
    if (!start.find()) {
      throw new IOException(file + " holds no PEM private key (BEGIN PRIVATE KEY, in ASCII)");
    }
    String pem = text.substring(start.start());
    if (start.group().contains("ENCRYPTED") || pem.contains("Proc-Type: 4,ENCRYPTED")) {
      throw new IOException(file + " is encrypted; 'openssl pkey' can write it without a password");
    }
    PrivateKey key;
    try (PEMParser parser = new PEMParser(new StringReader(pem.stripIndent()))) {
      Object read = parser.readObject();
      key =
          new JcaPEMKeyConverter()
              .getPrivateKey(
                  read instanceof PEMKeyPair pair
                      ? pair.getPrivateKeyInfo()
                      : PrivateKeyInfo.getInstance(read));
    } catch (IOException | IllegalArgumentException | IllegalStateException e) {
      throw new IOException(file + " holds a key that is damaged, or neither RSA nor EC", e);
    }
    if (!key.getAlgorithm().equals("RSA") && !key.getAlgorithm().equals("EC")) {
      throw new IOException(
          file + " holds a key of type " + key.getAlgorithm() + "; use RSA or EC");
    }
    return key;
  }

  static String signatureAlgorithm(PrivateKey key) {
    return key instanceof ECPrivateKey ? "SHA256withECDSA" : "SHA256withRSA";
  }

  static boolean arePair(PrivateKey key, PublicKey publicKey) {
    try {
      Signature signature = Signature.getInstance(signatureAlgorithm(key));
      signature.initSign(key);
      byte[] signed = signature.sign();
      signature.initVerify(publicKey);
      return signature.verify(signed);
    } catch (GeneralSecurityException ofAnotherKind) {
      return false;
    }
  }
}
