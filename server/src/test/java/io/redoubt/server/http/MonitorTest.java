package io.redoubt.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The port of a node that has no password, and is still starting. */
class MonitorTest {
  private InetSocketAddress address;
  private Monitor monitor;

  @BeforeEach
  void bind() throws IOException {
    try (ServerSocket free = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      address = (InetSocketAddress) free.getLocalSocketAddress();
    }
    monitor = new Monitor(address, null, null);
  }

  @AfterEach
  void close() {
    monitor.close();
  }

  @ParameterizedTest(name = "{0} at {1}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          GET /livez       | node.example           | 200 | alive
          GET /readyz?x=%  | node.example           | 503 | starting
          GET /metrics     | localhost              | 503 | starting
          GET /            | LOCALHOST:9379         | 200 | default-src 'none'
          GET /status.js   | [::1]:9379             | 200 | text/javascript
          GET /../pom.xml  | 127.0.0.1              | 404 | no such page
          POST /           | 127.0.0.1              | 405 | Allow: GET, HEAD
          GET /            | node.example           | 403 | must be localhost
          GET /metrics     | localhost.node.example | 403 | must be localhost
          GET /status.json | 127.0.0.1.node.example | 403 | must be localhost
          GET /            | ''                     | 403 | must be localhost
          """)
  void answers(String request, String host, int status, String text) throws IOException {
    assertThat(ask(request, host)).startsWith("HTTP/1.1 " + status).contains(text);
  }

  @Test
  void isNotReadyWhenStopping() throws IOException {
    monitor.started();
    monitor.stopping();
    assertThat(ask("GET /readyz", "localhost")).startsWith("HTTP/1.1 503").endsWith("stopping\n");
  }

  @Test
  void refusesALongRequest() throws IOException {
    assertThat(ask("GET /" + "a".repeat(2100), "localhost")).startsWith("HTTP/1.1 400");
  }

  @Test
  void silentClientsGiveWayToAProbe() throws IOException {
    List<Socket> silent = new ArrayList<>();
    try {
      for (int i = 0; i < 140; i++) {
        silent.add(connect());
      }
      assertThat(ask("GET /livez", "localhost")).startsWith("HTTP/1.1 200");
      assertThat(silent.get(0).getInputStream().read()).isEqualTo(-1);
    } finally {
      for (Socket socket : silent) {
        socket.close();
      }
    }
  }

  private Socket connect() throws IOException {
    Socket socket = new Socket(address.getAddress(), address.getPort());
    socket.setSoTimeout(10_000);
    return socket;
  }

  private String ask(String request, String host) throws IOException {
    try (Socket socket = connect()) {
      String head = request + " HTTP/1.1\r\nHost: " + host + "\r\n\r\n";
      socket.getOutputStream().write(head.getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }
}
