package io.redoubt.server.cluster;

import static java.util.Objects.requireNonNull;

import io.redoubt.proto.slot.Slots;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.server.cluster.v1.ClusterState;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Limits;
import io.redoubt.server.keyspace.EventFilter;
import io.redoubt.server.keyspace.EvictionPolicy;
import io.redoubt.server.machine.GroupConfig;
import io.redoubt.server.metrics.SlowLog;
import io.redoubt.server.value.EncodingLimits;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The cluster-wide settings, and the share of them that each group gets. */
public final class Settings {
  private static final Setting MAX_MEMORY = Setting.bytes(0, 0, Long.MAX_VALUE, "maxmemory");
  private static final Setting MAX_BULK =
      Setting.bytes(512 << 20, 1 << 20, 512 << 20, "proto-max-bulk-len");
  private static final Setting POLICY =
      new Setting(
          List.of("maxmemory-policy"),
          EvictionPolicy.NOEVICTION.setting(),
          typed -> policy(typed).setting());
  private static final Setting EVENTS =
      new Setting(
          List.of("notify-keyspace-events"), "", typed -> EventFilter.parse(typed).setting());
  private static final Setting SLOWER_THAN =
      Setting.integer(
          SlowLog.DEFAULT_THRESHOLD_MICROS, -1, Long.MAX_VALUE, "slowlog-log-slower-than");
  private static final Setting SLOW_LOG_LENGTH =
      Setting.integer(SlowLog.DEFAULT_LENGTH, 0, SlowLog.MAX_LENGTH, "slowlog-max-len");

  private static final EncodingLimits USUAL = EncodingLimits.DEFAULT;

  /** In the order of the components of {@link EncodingLimits}. */
  private static final List<Setting> ENCODING_LIMITS =
      List.of(
          Setting.integer(
              USUAL.listSize(),
              Integer.MIN_VALUE,
              Integer.MAX_VALUE,
              "list-max-listpack-size",
              "list-max-ziplist-size",
              "list-max-ziplist-entries"),
          length(USUAL.listValue(), "list-max-listpack-value", "list-max-ziplist-value"),
          count(USUAL.hashEntries(), "hash-max-listpack-entries", "hash-max-ziplist-entries"),
          length(USUAL.hashValue(), "hash-max-listpack-value", "hash-max-ziplist-value"),
          count(USUAL.intsetEntries(), "set-max-intset-entries"),
          count(USUAL.setEntries(), "set-max-listpack-entries"),
          length(USUAL.setValue(), "set-max-listpack-value"),
          count(USUAL.zsetEntries(), "zset-max-listpack-entries", "zset-max-ziplist-entries"),
          length(USUAL.zsetValue(), "zset-max-listpack-value", "zset-max-ziplist-value"));

  private static final Map<String, Setting> BY_NAME = new HashMap<>();

  static {
    Stream.concat(
            Stream.of(MAX_MEMORY, MAX_BULK, POLICY, EVENTS, SLOWER_THAN, SLOW_LOG_LENGTH),
            ENCODING_LIMITS.stream())
        .forEach(setting -> setting.names().forEach(name -> BY_NAME.put(name, setting)));
  }

  // The rest of the heap is for connections, the log's tail, snapshots under way and the collector.
  private static final double DATA_SHARE_OF_HEAP = 0.45;
  private static final double TRANSIT_SHARE_OF_HEAP = 0.125;

  private Settings() {}

  private static Setting count(int defaultValue, String... names) {
    return Setting.integer(defaultValue, 0, Long.MAX_VALUE, names);
  }

  private static Setting length(int defaultValue, String... names) {
    return Setting.bytes(defaultValue, 0, Long.MAX_VALUE, names);
  }

  private static EvictionPolicy policy(String typed) {
    return EvictionPolicy.ofSetting(Bytes.utf8(typed))
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "argument(s) must be one of the following: "
                        + Arrays.stream(EvictionPolicy.values())
                            .map(EvictionPolicy::setting)
                            .collect(Collectors.joining(", "))));
  }

  /** Checks values as typed, and gives them as stored. Throws {@link CommandException}. */
  public static Map<String, String> parse(Map<String, String> typed) {
    Map<String, String> parsed = new TreeMap<>();
    typed.forEach(
        (name, value) -> {
          Setting setting = requireNonNull(BY_NAME.get(name), name);
          try {
            parsed.put(setting.name(), setting.parse().apply(value));
          } catch (IllegalArgumentException e) {
            throw new CommandException(
                "ERR CONFIG SET failed (possibly related to argument '"
                    + name
                    + "') - "
                    + e.getMessage());
          }
        });
    return parsed;
  }

  /** Every setting under each of its names, with the value that is in force. */
  static Map<String, String> inForce(ClusterState state) {
    Map<String, String> values = new HashMap<>();
    BY_NAME.forEach((name, setting) -> values.put(name, setting.in(state)));
    values.put(MAX_MEMORY.name(), Long.toString(maxMemory(state)));
    return Map.copyOf(values);
  }

  static void configure(SlowLog log, ClusterState state) {
    log.configure(Long.parseLong(SLOWER_THAN.in(state)), Long.parseLong(SLOW_LOG_LENGTH.in(state)));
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
    Iterator<Setting> limits = ENCODING_LIMITS.iterator();
    EncodingLimits encodings =
        EncodingLimits.of(
            () -> (int) Math.min(Long.parseLong(limits.next().in(state)), Integer.MAX_VALUE));
    int maxBulk = Integer.parseInt(MAX_BULK.in(state));
    return new GroupConfig(
        new Limits(
            state.getMap().getVersion(),
            memory,
            transit,
            maxBulk,
            policy(POLICY.in(state)),
            encodings),
        slots,
        EventFilter.parse(EVENTS.in(state)));
  }

  /** What was asked for, but never more than the smallest heap can hold. 0 asks for that much. */
  private static long maxMemory(ClusterState state) {
    long safePerGroup = (long) (DATA_SHARE_OF_HEAP * heapPerGroup(state));
    long safe = safePerGroup * state.getMap().getGroupsCount();
    long asked = Long.parseLong(MAX_MEMORY.in(state));
    return asked == 0 ? safe : Math.min(asked, safe);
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
