package io.redoubt.server.cluster;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.server.cluster.v1.ClusterState;
import io.redoubt.server.value.Decimals;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * A cluster-wide setting.
 *
 * @param names the one under which it is stored, then Redis's older ones
 * @param parse checks a value as typed and gives it as stored, or throws {@link
 *     IllegalArgumentException} with Redis's reason
 */
record Setting(List<String> names, String defaultValue, UnaryOperator<String> parse) {
  String name() {
    return names.get(0);
  }

  String in(ClusterState state) {
    return state.getSettingsOrDefault(name(), defaultValue);
  }

  static Setting bytes(long defaultValue, long min, long max, String... names) {
    return number(
        defaultValue, min, max, MemorySizes::parse, "argument must be a memory value", names);
  }

  static Setting integer(long defaultValue, long min, long max, String... names) {
    return number(
        defaultValue,
        min,
        max,
        typed -> Decimals.parseLong(Bytes.utf8(typed)),
        "argument couldn't be parsed into an integer",
        names);
  }

  private static Setting number(
      long defaultValue,
      long min,
      long max,
      Function<String, OptionalLong> read,
      String unreadable,
      String... names) {
    return new Setting(
        List.of(names),
        Long.toString(defaultValue),
        typed -> {
          long number =
              read.apply(typed).orElseThrow(() -> new IllegalArgumentException(unreadable));
          if (number < min || number > max) {
            throw new IllegalArgumentException(
                "argument must be between " + min + " and " + max + " inclusive");
          }
          return Long.toString(number);
        });
  }
}
