package io.redoubt.server.keyspace;

import io.redoubt.proto.wire.Invocation;
import java.util.Arrays;
import java.util.List;

/**
 * Reads ahead the memory that a run of commands will need. It changes nothing.
 *
 * <p>A lookup waits for main memory at each step from page to item. Taking each step for many keys
 * in one short loop lets the processor wait for all of them at once.
 */
final class Prefetcher {
  private static final int CACHE_LINE_BYTES = 64;

  private final Positions positions;
  private final Database[] databases;
  private final Page[] pages = new Page[Keyspace.PREFETCH_COMMANDS];
  private final int[] hashes = new int[Keyspace.PREFETCH_COMMANDS];
  private final Object[] items = new Object[Keyspace.PREFETCH_COMMANDS];

  /** Sums what was read, or the compiler would drop the reads. */
  @SuppressWarnings("UnusedVariable")
  private int sink;

  Prefetcher(Positions positions, Database[] databases) {
    this.positions = positions;
    this.databases = databases;
  }

  /** Takes each command's first argument for its key. Where that is wrong, little is lost. */
  void run(List<Invocation> commands, int from) {
    int end = Math.min(commands.size(), from + pages.length);
    if (end - from < 2) {
      return;
    }
    positions.forget();
    int count = 0;
    for (int i = from; i < end; i++) {
      Invocation command = commands.get(i);
      if (command.args().size() > 1) {
        long position = positions.ofUpcoming(command.args().get(1));
        KeyTable table = databases[command.database()].store.table(Positions.table(position));
        if (table != null) {
          hashes[count] = Positions.hash(position);
          pages[count] = table.pageOf(hashes[count]);
          count++;
        }
      }
    }
    sink += touchPages(count) + touchItems(findItems(count));
    Arrays.fill(pages, null);
    Arrays.fill(items, null);
  }

  private int touchPages(int count) {
    int sum = 0;
    for (int i = 0; i < count; i++) {
      Page page = pages[i];
      int index = page.likelyIndex(hashes[i]);
      if (index < page.size()) {
        sum += page.hashAt(index);
        items[i] = page.itemAt(index);
      }
    }
    return sum;
  }

  private int findItems(int count) {
    int found = 0;
    for (int i = 0; i < count; i++) {
      Page page = pages[i];
      int index = page.lowerBound(hashes[i]);
      if (index < page.size() && page.hashAt(index) == hashes[i]) {
        items[found++] = page.itemAt(index);
      }
    }
    return found;
  }

  private int touchItems(int count) {
    int sum = 0;
    for (int i = 0; i < count; i++) {
      byte[] head = Items.head(items[i]);
      sum +=
          head[Math.min(head.length - 1, CACHE_LINE_BYTES)]
              + head[Math.min(head.length - 1, 2 * CACHE_LINE_BYTES)];
    }
    return sum;
  }
}
