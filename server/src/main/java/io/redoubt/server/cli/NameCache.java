package io.redoubt.server.cli;

import java.security.Security;

/** A container that is made anew keeps its name but not its address, so names are kept briefly. */
final class NameCache {
  private NameCache() {}

  /** Must run before the first look-up, when the JVM reads these settings. */
  static void shorten() {
    Security.setProperty("networkaddress.cache.ttl", "1");
    Security.setProperty("networkaddress.cache.negative.ttl", "1");
    // gRPC has a cache of its own, and reads a system property of the same name.
    System.setProperty("networkaddress.cache.ttl", "0");
  }
}
