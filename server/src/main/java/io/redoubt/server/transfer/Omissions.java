package io.redoubt.server.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What an import could not carry over, by kind, with the first few names of each. */
public final class Omissions {
  private static final int MAX_NAMES = 20;
  private static final int MAX_NAME_LENGTH = 100;

  private final Map<String, Kind> kinds = new TreeMap<>();

  private static final class Kind {
    final List<String> names = new ArrayList<>();
    long count;
  }

  void add(String kind, String name) {
    Kind found = kinds.computeIfAbsent(kind, any -> new Kind());
    if (++found.count <= MAX_NAMES) {
      found.names.add(Ascii.truncate(name, MAX_NAME_LENGTH, "..."));
    }
  }

  void addKey(String kind, int database, byte[] key) {
    add(kind, "db" + database + " '" + new String(key, UTF_8) + "'");
  }

  /** One for each kind. Names are as the source gave them, control characters included. */
  public List<String> lines() {
    List<String> lines = new ArrayList<>();
    kinds.forEach(
        (name, kind) -> {
          String names = String.join(", ", kind.names) + (kind.count > MAX_NAMES ? ", ..." : "");
          lines.add(name + " (" + kind.count + "): " + names);
        });
    return lines;
  }
}
