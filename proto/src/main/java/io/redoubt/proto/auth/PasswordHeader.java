package io.redoubt.proto.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.grpc.Metadata;
import java.util.Base64;

/** The header that carries the password: HTTP Basic, for the user {@code default}. */
public final class PasswordHeader {
  public static final Metadata.Key<String> KEY =
      Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER);

  private PasswordHeader() {}

  public static String valueFor(String password) {
    return "Basic " + Base64.getEncoder().encodeToString(("default:" + password).getBytes(UTF_8));
  }

  public static Metadata headersFor(String password) {
    Metadata headers = new Metadata();
    headers.put(KEY, valueFor(password));
    return headers;
  }
}
