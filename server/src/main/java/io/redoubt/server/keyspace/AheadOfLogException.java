package io.redoubt.server.keyspace;

/**
 * A read met a key that is past its deadline by the local clock but not by the log's. The read must
 * wait until the log's time has caught up, or the next leader could bring the key back.
 */
public final class AheadOfLogException extends RuntimeException {
  private static final long serialVersionUID = 1;

  AheadOfLogException() {
    super(null, null, false, false);
  }
}
