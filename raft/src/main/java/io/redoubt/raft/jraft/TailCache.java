package io.redoubt.raft.jraft;

import static java.util.Objects.requireNonNull;

import com.alipay.sofa.jraft.entity.LogEntry;
import org.jspecify.annotations.Nullable;

/**
 * The newest entries of a log. JRaft drops entries from memory once they are applied, yet reads the
 * last one for every heartbeat, and a little earlier ones for the slower follower.
 */
final class TailCache {
  private static final int MAX_ENTRIES = 256;
  private static final int MAX_BYTES = 384 << 10;

  private final @Nullable LogEntry[] ring = new LogEntry[MAX_ENTRIES];
  private long first;
  private long end;
  private long bytes;

  synchronized @Nullable LogEntry get(long index) {
    return index >= first && index < end ? ring[place(index)] : null;
  }

  synchronized void add(LogEntry entry) {
    long index = entry.getId().getIndex();
    if (index != end) {
      clear();
      first = index;
      end = index;
    }
    while (end > first && (end - first == MAX_ENTRIES || bytes + size(entry) > MAX_BYTES)) {
      dropOldest();
    }
    ring[place(end++)] = entry;
    bytes += size(entry);
  }

  synchronized void clear() {
    while (end > first) {
      dropOldest();
    }
  }

  private void dropOldest() {
    bytes -= size(requireNonNull(ring[place(first)]));
    ring[place(first++)] = null;
  }

  private static int place(long index) {
    return (int) (index % MAX_ENTRIES);
  }

  private static int size(LogEntry entry) {
    return entry.getData() == null ? 0 : entry.getData().capacity();
  }
}
