package io.redoubt.server.machine;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Invocation;
import io.redoubt.server.keyspace.Keyspace;
import io.redoubt.server.lock.Hold;
import io.redoubt.server.lock.LockTable;
import io.redoubt.server.value.CollectionValue;
import io.redoubt.server.value.StringValue;
import io.redoubt.server.value.Value;
import java.util.HexFormat;

/**
 * Sums up keys, values, deadlines and holds, in a way that depends on neither order nor grouping.
 */
public final class Digest {
  private static final int BYTES = 20;
  private static final int SLICE_BYTES = 1 << 20;

  private final byte[] sum = new byte[BYTES];

  public Digest add(Keyspace keyspace) {
    for (int number = 0; number < Invocation.DATABASES; number++) {
      int database = number;
      keyspace
          .database(database)
          .forEachStored((key, value, deadline) -> add(database, key, value, deadline));
    }
    return this;
  }

  public Digest add(LockTable locks) {
    for (Bytes name : locks.namesAfter(null)) {
      for (Hold hold : locks.holds(name)) {
        Hasher hasher = Hashing.sha256().newHasher().putLong(hold.token()).putInt(name.length());
        put(name, hasher);
        put(hold.owner(), hasher);
        mix(hasher);
      }
    }
    return this;
  }

  private void add(int database, Bytes key, Value value, long deadline) {
    Hasher hasher =
        Hashing.sha256().newHasher().putInt(database).putLong(deadline).putInt(key.length());
    put(key, hasher);
    hasher.putString(value.type(), UTF_8);
    if (value instanceof StringValue string) {
      for (int from = 0; from < string.length(); from += SLICE_BYTES) {
        put(string.slice(from, Math.min(string.length(), from + SLICE_BYTES)), hasher);
      }
    } else {
      ((CollectionValue) value).forEachPart(part -> put(part, hasher.putInt(part.length())));
    }
    mix(hasher);
  }

  private void mix(Hasher hasher) {
    byte[] hash = hasher.hash().asBytes();
    for (int i = 0; i < BYTES; i++) {
      sum[i] ^= hash[i];
    }
  }

  private static void put(Bytes bytes, Hasher hasher) {
    hasher.putBytes(bytes.array(), bytes.offset(), bytes.length());
  }

  public String hex() {
    return HexFormat.of().formatHex(sum);
  }
}
