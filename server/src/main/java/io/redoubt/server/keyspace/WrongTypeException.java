package io.redoubt.server.keyspace;

/** A key holds another type than the command works on. */
public final class WrongTypeException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public WrongTypeException() {
    super("WRONGTYPE Operation against a key holding the wrong kind of value", null, false, false);
  }
}
