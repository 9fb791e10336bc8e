package io.redoubt.proto.wire;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A command as a client sent it: the name at index 0, then the arguments. */
public final class Args {
  private final Bytes[] parts;

  private Args(Bytes[] parts) {
    if (parts.length == 0) {
      throw new IllegalArgumentException("a command needs a name");
    }
    this.parts = parts;
  }

  /** Takes over the array, which the caller must not change afterwards. */
  public static Args of(Bytes... parts) {
    return new Args(parts);
  }

  public static Args of(List<Bytes> parts) {
    return new Args(parts.toArray(Bytes[]::new));
  }

  public static Args ofText(String... words) {
    return new Args(Arrays.stream(words).map(Bytes::utf8).toArray(Bytes[]::new));
  }

  /** The number of parts, the name included. */
  public int size() {
    return parts.length;
  }

  public Bytes get(int index) {
    return parts[index];
  }

  /** A view of the parts from {@code index} on. */
  public List<Bytes> from(int index) {
    return Collections.unmodifiableList(Arrays.asList(parts).subList(index, parts.length));
  }

  /** A copy with one part replaced. */
  public Args with(int index, Bytes part) {
    Bytes[] changed = parts.clone();
    changed[index] = part;
    return new Args(changed);
  }

  /** An upper bound on the size of the packed form. */
  public long packedSize() {
    long size = Packer.MAX_INT_BYTES * (1L + parts.length);
    for (Bytes part : parts) {
      size += part.length();
    }
    return size;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Args that && Arrays.equals(parts, that.parts);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(parts);
  }

  @Override
  public String toString() {
    return Arrays.toString(parts);
  }
}
