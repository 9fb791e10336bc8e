package io.redoubt.server.lock;

import io.redoubt.proto.wire.Packer;
import io.redoubt.proto.wire.Unpacker;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Holds a group still while a backup reaches all the others. If every group is captured under a
 * pause, and no capture began until all were paused, the captures show one instant.
 *
 * <p>A pause ends by itself, so a backup that dies holds up writes only briefly.
 */
public final class WritePause {
  private static final long MILLIS = 1000;

  private final SteadyClock clock;
  private final Map<Long, Long> endByBackup = new TreeMap<>();

  /** A view shows the end of an entry, so the pause of a captured backup lasts until then. */
  private final List<Long> captured = new ArrayList<>();

  public WritePause(SteadyClock clock) {
    this.clock = clock;
  }

  /** Call it once the clock has the entry's time. */
  public void beginEntry() {
    if (isInForce()) {
      captured.clear();
      endByBackup.values().removeIf(end -> end <= clock.now());
    }
  }

  public boolean isInForce() {
    return !endByBackup.isEmpty() || !captured.isEmpty();
  }

  public void start(long backup) {
    endByBackup.put(backup, clock.now() + MILLIS);
  }

  /** False if the backup's pause is over, so that writes may have got through. */
  public boolean capture(long backup) {
    return endByBackup.remove(backup) != null && captured.add(backup);
  }

  /** The backups that the last entry captured. */
  public List<Long> captured() {
    return List.copyOf(captured);
  }

  public void packInto(Packer out) {
    out.varint(endByBackup.size());
    endByBackup.forEach((backup, end) -> out.fixed64(backup).varint(end));
  }

  public void restore(Unpacker in) {
    for (int left = in.count(); left > 0; left--) {
      endByBackup.put(in.fixed64(), in.varint());
    }
  }
}
