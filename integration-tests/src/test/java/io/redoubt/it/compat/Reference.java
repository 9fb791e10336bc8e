package io.redoubt.it.compat;

import static org.junit.jupiter.api.Assumptions.abort;

import io.redoubt.it.harness.RedisServer;

/** The Redis that supplies the expected replies. */
final class Reference {
  private Reference() {}

  /**
   * Starts it with Redoubt's list limit, byte order for ALPHA and prompt timeouts, or skips the
   * test.
   */
  static RedisServer start() {
    return RedisServer.reference(
            "--list-max-listpack-size", "512", "--locale-collate", "C", "--hz", "500")
        .orElseGet(() -> abort(RedisServer.MISSING));
  }
}
