package io.redoubt.server.keyspace;

import io.redoubt.proto.wire.Bytes;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** Which keys may go when memory is full, and which go first. The log holds a policy's name. */
public enum EvictionPolicy {
  NOEVICTION,
  ALLKEYS_LRU,
  ALLKEYS_LFU,
  ALLKEYS_RANDOM,
  VOLATILE_LRU,
  VOLATILE_LFU,
  VOLATILE_RANDOM,
  VOLATILE_TTL;

  /** As {@code maxmemory-policy} spells it. */
  public String setting() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public static Optional<EvictionPolicy> ofSetting(Bytes setting) {
    return Arrays.stream(values()).filter(policy -> setting.is(policy.setting())).findAny();
  }

  public boolean countsAccesses() {
    return this == ALLKEYS_LFU || this == VOLATILE_LFU;
  }

  boolean allows(long deadline) {
    return takesAnyKey() || (this != NOEVICTION && deadline != Database.NO_DEADLINE);
  }

  boolean hasVictimIn(Database database) {
    return takesAnyKey() ? database.size() > 0 : this != NOEVICTION && database.expiring() > 0;
  }

  private boolean takesAnyKey() {
    return this == ALLKEYS_LRU || this == ALLKEYS_LFU || this == ALLKEYS_RANDOM;
  }
}
