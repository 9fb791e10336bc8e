package io.redoubt.client;

import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Builds the maps and sets that commands return. They cannot be changed. */
final class Lookups {
  private Lookups() {}

  static <K, V> Map<K, V> map(List<Map.Entry<K, V>> entries) {
    if (entries.isEmpty()) {
      return Map.of();
    }
    Map<K, V> map = newMap(entries.get(0).getKey());
    entries.forEach(entry -> map.put(entry.getKey(), entry.getValue()));
    return Collections.unmodifiableMap(map);
  }

  static <T> Set<T> set(List<T> members) {
    if (members.isEmpty()) {
      return Set.of();
    }
    Set<T> set = Collections.newSetFromMap(newMap(members.get(0)));
    set.addAll(members);
    return Collections.unmodifiableSet(set);
  }

  /** An array equals only itself, so a hash table would never find one that the caller made. */
  private static <K, V> Map<K, V> newMap(K sample) {
    return sample instanceof byte[]
        ? new TreeMap<>((a, b) -> Arrays.compareUnsigned((byte[]) a, (byte[]) b))
        : new LinkedHashMap<>();
  }
}
