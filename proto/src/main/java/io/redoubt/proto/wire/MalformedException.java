package io.redoubt.proto.wire;

/** Packed bytes do not follow their format. */
public final class MalformedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public MalformedException(String message) {
    super(message);
  }
}
