package io.redoubt.it.harness;

import com.google.common.net.InetAddresses;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Hands out loopback ports that stay free while a server restarts.
 *
 * <p>They lie below the ephemeral range, so no outgoing connection takes one. A JVM claims a block
 * of them by listening on its first port until it exits, which keeps concurrent runs apart.
 */
public final class Ports {
  public static final String HOST = "127.0.0.1";
  static final InetAddress LOOPBACK = InetAddresses.forString(HOST);

  private static final int FIRST = 20_000;
  private static final int BLOCK_SIZE = 100;
  private static final int BLOCKS = 120;

  private static final List<ServerSocket> claims = new ArrayList<>();
  private static int last = BLOCK_SIZE - 1;

  private Ports() {}

  public static synchronized int next() {
    for (int attempt = 0; attempt < BLOCKS * BLOCK_SIZE; attempt++) {
      try {
        if ((last + 1) % BLOCK_SIZE == 0) {
          int block = FIRST + BLOCK_SIZE * ThreadLocalRandom.current().nextInt(BLOCKS);
          claims.add(listen(block));
          last = block;
        }
        listen(++last).close();
        return last;
      } catch (IOException taken) {
        // Try another.
      }
    }
    throw new IllegalStateException("No free port after claiming " + claims.size() + " blocks");
  }

  /** {@code HOST:PORT} */
  public static String address(int port) {
    return HOST + ":" + port;
  }

  public static ServerSocket listen(int port) throws IOException {
    return new ServerSocket(port, 0, LOOPBACK);
  }
}
