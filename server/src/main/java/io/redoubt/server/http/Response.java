package io.redoubt.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;

/** The answer to a request. */
record Response(HttpResponseStatus status, String mediaType, String body) {
  private static final String CONTENT_POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self';"
          + " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
          + " require-trusted-types-for 'script'";

  static Response ok(String mediaType, String body) {
    return new Response(HttpResponseStatus.OK, mediaType, body);
  }

  static Response line(HttpResponseStatus status, String text) {
    return new Response(status, "text/plain", text + "\n");
  }

  FullHttpResponse encode() {
    byte[] bytes = body.getBytes(UTF_8);
    FullHttpResponse response =
        new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, status, Unpooled.wrappedBuffer(bytes));
    response
        .headers()
        .set("Content-Type", mediaType + "; charset=utf-8")
        .setInt("Content-Length", bytes.length)
        .set("Connection", "close")
        .set("Cache-Control", "no-store")
        .set("Content-Security-Policy", CONTENT_POLICY)
        .set("Cross-Origin-Resource-Policy", "same-origin")
        .set("X-Content-Type-Options", "nosniff");
    if (status.equals(HttpResponseStatus.UNAUTHORIZED)) {
      response.headers().set("WWW-Authenticate", "Basic realm=\"Redoubt\", charset=\"UTF-8\"");
    } else if (status.equals(HttpResponseStatus.METHOD_NOT_ALLOWED)) {
      response.headers().set("Allow", "GET, HEAD");
    }
    return response;
  }
}
