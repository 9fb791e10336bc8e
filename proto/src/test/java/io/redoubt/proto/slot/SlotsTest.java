package io.redoubt.proto.slot;

import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.proto.wire.Bytes;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SlotsTest {
  /** The slots are what CLUSTER KEYSLOT gives on Redis 7.2. */
  @ParameterizedTest
  @CsvSource({
    "123456789, 12739",
    "city, 11479",
    "{user}:a, 5474",
    "x{user}, 5474",
    "{}user, 12192",
    "a{}{b}, 15033",
    "a{{b}}, 6215",
    "a{b}{c}, 3300",
    "a{b, 13340",
    "a}b{, 6027",
  })
  void agreesWithRedis(String key, int slot) {
    assertThat(Slots.of(Bytes.utf8("<" + key + ">").slice(1, key.length() + 1))).isEqualTo(slot);
  }
}
