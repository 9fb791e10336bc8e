package io.redoubt.server.keyspace;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * When each key was last used, and how often. These stamps are the one part of an item that
 * changes. They are local to a replica, absent from snapshots, and no write depends on them.
 *
 * <p>The count is Redis's: it starts at 5, grows ever more slowly, and falls by one each idle
 * minute.
 */
public final class Accesses {
  static final int BYTES = Integer.BYTES + 1;

  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final int TIME_OFFSET = 1;
  private static final int COUNT_OFFSET = TIME_OFFSET + Integer.BYTES;
  private static final int TICK_MILLIS = 10;
  private static final int FIRST_COUNT = 5;
  private static final int MAX_COUNT = 255;
  private static final int GROWTH_DAMPING = 10;
  private static final int DECAY_MILLIS = 60_000;

  private long nowMillis;
  private int tick;
  private long noise = 1;

  /** How a key has been used. */
  public record Use(long idleMillis, int frequency) {}

  /** Reads do not look at a clock, so someone has to call this several times a second. */
  public void advanceTo(long millis) {
    nowMillis = Math.max(nowMillis, millis);
    tick = (int) (nowMillis / TICK_MILLIS);
  }

  /** Stamps a new item, which inherits from the one it replaces. */
  void stored(Object item, @Nullable Object replaced) {
    stamp(item, 0, replaced == null ? FIRST_COUNT : frequency(replaced));
  }

  void touch(Object item) {
    int count = frequency(item);
    boolean grows =
        count < MAX_COUNT
            && nextNoise() % (Math.max(count - FIRST_COUNT, 0) * GROWTH_DAMPING + 1) == 0;
    stamp(item, 0, grows ? count + 1 : count);
  }

  void stamp(Object item, long idleMillis, int frequency) {
    byte[] head = Items.head(item);
    INTS.set(head, TIME_OFFSET, tick - (int) Math.min(idleMillis / TICK_MILLIS, Integer.MAX_VALUE));
    head[COUNT_OFFSET] = (byte) frequency;
  }

  long idleMillis(Object item) {
    return Integer.toUnsignedLong(tick - (int) INTS.get(Items.head(item), TIME_OFFSET))
        * TICK_MILLIS;
  }

  int frequency(Object item) {
    return (int)
        Math.max(0, (Items.head(item)[COUNT_OFFSET] & 0xff) - idleMillis(item) / DECAY_MILLIS);
  }

  /** Marsaglia's xorshift. Nothing that is replicated sees it. */
  int nextNoise() {
    noise ^= noise << 13;
    noise ^= noise >>> 7;
    noise ^= noise << 17;
    return (int) (noise >>> 33);
  }
}
