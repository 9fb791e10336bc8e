package io.redoubt.server.cluster;

import io.redoubt.proto.slot.Slots;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.server.cluster.v1.ClusterState;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Limits;
import io.redoubt.server.machine.GroupConfig;
import java.util.BitSet;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The cluster-wide settings, and the share of them that each group gets. */
public final class Settings {
  private static final String MAX_MEMORY = "maxmemory";
  private static final String POLICY = "maxmemory-policy";
  private static final String MAX_BULK = "proto-max-bulk-len";
  private static final String NO_EVICTION = "noeviction";
  private static final long MIN_BULK_BYTES = 1 << 20;
  private static final long MAX_BULK_BYTES = 512 << 20;

  // The rest of the heap is for connections, the log's tail, snapshots under way and the collector.
  private static final double DATA_SHARE_OF_HEAP = 0.45;
  private static final double TRANSIT_SHARE_OF_HEAP = 0.125;

  private Settings() {}

  /** Checks values as typed, and gives them as stored. Throws {@link CommandException}. */
  public static Map<String, String> parse(Map<String, String> typed) {
    Map<String, String> parsed = new TreeMap<>();
    typed.forEach((name, value) -> parsed.put(name, parse(name, value)));
    return parsed;
  }

  private static String parse(String name, String value) {
    if (name.equals(POLICY)) {
      if (!Bytes.utf8(value).is(NO_EVICTION)) {
        throw invalid(name, "argument(s) must be one of the following: " + NO_EVICTION);
      }
      return NO_EVICTION;
    }
    long bytes =
        MemorySizes.parse(value)
            .orElseThrow(() -> invalid(name, "argument must be a memory value"));
    if (name.equals(MAX_BULK) && (bytes < MIN_BULK_BYTES || bytes > MAX_BULK_BYTES)) {
      throw invalid(
          name,
          "argument must be between " + MIN_BULK_BYTES + " and " + MAX_BULK_BYTES + " inclusive");
    }
    return Long.toString(bytes);
  }

  private static CommandException invalid(String name, String reason) {
    return new CommandException(
        "ERR CONFIG SET failed (possibly related to argument '" + name + "') - " + reason);
  }

  /** Every setting, with the value that is in force. */
  static Map<String, String> inForce(ClusterState state) {
    return Map.of(
        MAX_MEMORY,
        Long.toString(maxMemory(state)),
        POLICY,
        NO_EVICTION,
        MAX_BULK,
        Integer.toString(maxBulk(state)));
  }

  static GroupConfig configOf(ClusterState state, int group) {
    BitSet slots = new BitSet(Slots.COUNT);
    state
        .getMap()
        .getGroups(group)
        .getSlotsList()
        .forEach(range -> slots.set(range.getFirst(), range.getLast() + 1));
    long memory = maxMemory(state) / state.getMap().getGroupsCount();
    long transit = (long) (TRANSIT_SHARE_OF_HEAP * heapPerGroup(state));
    return new GroupConfig(
        new Limits(state.getMap().getVersion(), memory, transit, maxBulk(state)), slots);
  }

  /** What was asked for, but never more than the smallest heap can hold. 0 asks for that much. */
  private static long maxMemory(ClusterState state) {
    long safePerGroup = (long) (DATA_SHARE_OF_HEAP * heapPerGroup(state));
    long safe = safePerGroup * state.getMap().getGroupsCount();
    long asked = Long.parseLong(state.getSettingsOrDefault(MAX_MEMORY, "0"));
    return asked == 0 ? safe : Math.min(asked, safe);
  }

  private static int maxBulk(ClusterState state) {
    return Integer.parseInt(state.getSettingsOrDefault(MAX_BULK, Long.toString(MAX_BULK_BYTES)));
  }

  /** On the node where it is least. */
  private static long heapPerGroup(ClusterState state) {
    return state.getMap().getGroupsList().stream()
        .flatMap(group -> group.getReplicasList().stream())
        .collect(Collectors.groupingBy(Function.identity(), Collectors.counting()))
        .entrySet()
        .stream()
        .mapToLong(
            hosted -> state.getProfilesOrThrow(hosted.getKey()).getHeapBytes() / hosted.getValue())
        .min()
        .orElseThrow();
  }
}
