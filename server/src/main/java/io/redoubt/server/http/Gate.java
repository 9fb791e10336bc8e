package io.redoubt.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.security.MessageDigest;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** Decides who may see a node's data over HTTP. */
final class Gate {
  private static final String SCHEME = "Basic ";

  private final byte @Nullable [] credentials;

  Gate(@Nullable String password) {
    credentials =
        password == null
            ? null
            : Base64.getEncoder().encode(("default:" + password).getBytes(UTF_8));
  }

  /** Null if the request may pass. */
  @Nullable Response refusal(HttpHeaders headers) {
    if (credentials == null) {
      // The node is on loopback, where any web page could reach it by pointing its own name there.
      return isLoopback(headers.get("Host", ""))
          ? null
          : Response.line(
              HttpResponseStatus.FORBIDDEN, "without a password, the host must be localhost");
    }
    String given = headers.get("Authorization", "");
    boolean matches =
        given.regionMatches(/* ignoreCase= */ true, 0, SCHEME, 0, SCHEME.length())
            && MessageDigest.isEqual(given.substring(SCHEME.length()).getBytes(UTF_8), credentials);
    return matches
        ? null
        : Response.line(HttpResponseStatus.UNAUTHORIZED, "give the user default and the password");
  }

  private static boolean isLoopback(String hostHeader) {
    try {
      String host = HostAndPort.fromString(hostHeader).getHost();
      return Ascii.equalsIgnoreCase(host, "localhost")
          || InetAddresses.forString(host).isLoopbackAddress();
    } catch (IllegalArgumentException notAnAddress) {
      return false;
    }
  }
}
