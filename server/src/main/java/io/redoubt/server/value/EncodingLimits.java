package io.redoubt.server.value;

import java.util.List;
import java.util.function.IntSupplier;

/**
 * The most that each packed encoding holds, by Redis's settings. A value's limit is in bytes.
 *
 * @param listSize elements; or -1 to -5 for 4 to 64 KiB, in which case {@code listValue} is ignored
 */
public record EncodingLimits(
    int listSize,
    int listValue,
    int hashEntries,
    int hashValue,
    int intsetEntries,
    int setEntries,
    int setValue,
    int zsetEntries,
    int zsetValue) {
  public static final EncodingLimits DEFAULT =
      new EncodingLimits(512, 64, 512, 64, 512, 128, 64, 128, 64);

  /** No packed collection grows beyond this, whatever the settings, as each change copies it. */
  public static final int MAX_PACKED_BYTES = 256 << 10;

  /** Takes the components from {@code next}, in their order. */
  public static EncodingLimits of(IntSupplier next) {
    return new EncodingLimits(
        next.getAsInt(),
        next.getAsInt(),
        next.getAsInt(),
        next.getAsInt(),
        next.getAsInt(),
        next.getAsInt(),
        next.getAsInt(),
        next.getAsInt(),
        next.getAsInt());
  }

  public List<Integer> components() {
    return List.of(
        listSize,
        listValue,
        hashEntries,
        hashValue,
        intsetEntries,
        setEntries,
        setValue,
        zsetEntries,
        zsetValue);
  }
}
