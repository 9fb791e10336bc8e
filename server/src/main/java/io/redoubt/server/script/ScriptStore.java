package io.redoubt.server.script;

import static java.util.Objects.requireNonNull;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Packer;
import io.redoubt.proto.wire.Scripts;
import io.redoubt.proto.wire.Unpacker;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The sources of a group's scripts, by digest. A script that SCRIPT LOAD stored stays until SCRIPT
 * FLUSH. Those that only EVAL stored make way for newer ones, oldest first.
 *
 * <p>The group's lock guards this class.
 */
public final class ScriptStore {
  /** Programs that build a new script for each call must not fill the group. */
  static final int MAX_EVICTABLE = 500;

  private static final int OVERHEAD_BYTES = 256;

  private final LongConsumer charge;
  private final Map<String, Bytes> sources = new HashMap<>();

  /** Oldest first. */
  private final Set<String> evictable = new LinkedHashSet<>();

  private long bytes;
  private long evictableBytes;

  /** {@code charge} hears of each change in the memory taken. */
  public ScriptStore(LongConsumer charge) {
    this.charge = charge;
  }

  public @Nullable Bytes find(String digest) {
    return sources.get(digest);
  }

  /** Stores a script unless those that must stay leave no room for it within {@code maxBytes}. */
  public boolean add(String digest, Bytes source, boolean mustStay, long maxBytes) {
    long weight = weigh(source);
    if (!sources.containsKey(digest)) {
      if (bytes - evictableBytes + weight > maxBytes) {
        return false;
      }
      while (bytes + weight > maxBytes || (!mustStay && evictable.size() >= MAX_EVICTABLE)) {
        evictOldest();
      }
      sources.put(digest, source.copy());
      evictable.add(digest);
      grow(weight);
    }
    if (mustStay && evictable.remove(digest)) {
      evictableBytes -= weight;
    }
    return true;
  }

  /** The sources that SCRIPT LOAD stored, in order of digest. */
  public List<Bytes> loaded() {
    return sources.keySet().stream()
        .filter(digest -> !evictable.contains(digest))
        .sorted()
        .map(sources::get)
        .toList();
  }

  public int size() {
    return sources.size();
  }

  public void clear() {
    charge.accept(-bytes);
    sources.clear();
    evictable.clear();
    bytes = 0;
    evictableBytes = 0;
  }

  /** Fixes the scripts as they are now, for another thread to write out as parts. */
  public Consumer<Consumer<Bytes>> capture() {
    List<Bytes> all =
        Stream.concat(loaded().stream(), evictable.stream().map(sources::get)).toList();
    Bytes head = new Packer(20).varint(all.size()).varint(evictable.size()).toBytes();
    return parts -> {
      parts.accept(head);
      all.forEach(parts);
    };
  }

  /** Fills an empty store from the parts that {@link #capture} gave. */
  public void restore(Iterator<Bytes> parts) {
    Unpacker head = new Unpacker(parts.next());
    long count = head.varint();
    long evictableCount = head.varint();
    for (long left = count; left > 0; left--) {
      Bytes source = parts.next();
      add(Scripts.digest(source), source, left > evictableCount, Long.MAX_VALUE);
    }
  }

  private void evictOldest() {
    String oldest = evictable.iterator().next();
    evictable.remove(oldest);
    grow(-weigh(requireNonNull(sources.remove(oldest))));
  }

  private void grow(long growth) {
    bytes += growth;
    evictableBytes += growth;
    charge.accept(growth);
  }

  private static long weigh(Bytes source) {
    return (long) OVERHEAD_BYTES + source.length();
  }
}
