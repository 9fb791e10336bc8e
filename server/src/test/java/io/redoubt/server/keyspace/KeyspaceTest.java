package io.redoubt.server.keyspace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redoubt.proto.slot.Slots;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.server.value.SipHash;
import io.redoubt.server.value.StringValue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class KeyspaceTest {
  private static final long NEVER = Database.NO_DEADLINE;

  private final Keyspace keyspace = newKeyspace();
  private final Database db = keyspace.database(0);

  private static Keyspace newKeyspace() {
    Keyspace keyspace = new Keyspace(new SipHash(1, 2), Keyspace.Layout.EMPTY);
    keyspace.beginEntry(1, 1000);
    return keyspace;
  }

  /** One tag puts all keys in one table, so that its pages split and merge. */
  private static Bytes key(int number) {
    return Bytes.utf8("{t}" + number + (number % 50 == 0 ? "-".repeat(200) : ""));
  }

  private static List<Bytes> keysOf(Database database) {
    List<Bytes> keys = new ArrayList<>();
    database.forEachStored((key, value, deadline) -> keys.add(key));
    return keys;
  }

  @Property(seed = "1", tries = 10)
  void agreesWithAMapAndItsOrderDependsOnContentAlone(@ForAll long seed) {
    Random random = new Random(seed);
    Map<Bytes, Long> model = new HashMap<>();
    Keyspace churned = newKeyspace();
    Database database = churned.database(0);
    for (int step = 0; step < 40_000; step++) {
      Bytes key = key(random.nextInt(3000));
      boolean growing = step / 10_000 % 2 == 0 || step > 38_000;
      if (random.nextInt(20) < (growing ? 17 : 1)) {
        database.put(key, StringValue.of(step), NEVER);
        model.put(key, (long) step);
      } else {
        assertThat(database.remove(key)).isEqualTo(model.remove(key) != null);
      }
      if (step % 997 == 0) {
        churned.takeChanges();
      }
    }

    Keyspace fresh = newKeyspace();
    model.forEach((key, number) -> fresh.database(0).put(key, StringValue.of(number), NEVER));
    model.forEach(
        (key, number) -> assertThat(database.find(key)).isEqualTo(StringValue.of(number)));
    assertThat(keysOf(database)).hasSize(model.size()).isEqualTo(keysOf(fresh.database(0)));
    assertThat(churned.footprint()).isEqualTo(fresh.footprint());
  }

  @Test
  void aScanGivesEachLastingKeyOnceWhileTheTableGrowsAndShrinks() {
    List<Bytes> lasting =
        IntStream.range(0, 2000).mapToObj(n -> n % 2 == 0 ? key(n) : Bytes.utf8("k" + n)).toList();
    lasting.forEach(key -> db.put(key, StringValue.of(1), NEVER));
    List<Bytes> seen = new ArrayList<>();
    long cursor = 0;
    int round = 0;
    do {
      cursor = db.scan(cursor, 50, (key, value, deadline) -> seen.add(key));
      for (int n = 10_000; n < 14_000; n++) {
        if (round % 2 == 0) {
          db.put(key(n), StringValue.of(1), NEVER);
        } else {
          db.remove(key(n));
        }
      }
      round++;
    } while (cursor != 0);

    assertThat(seen).doesNotHaveDuplicates();
    assertThat(new HashSet<>(seen).containsAll(lasting)).isTrue();
  }

  @Test
  void keysThatShareAHashStayApart() {
    KeyTable table = new KeyTable();
    for (int n = 0; n < 20; n++) {
      table.put(77, key(n), Items.packed(key(n), NEVER, StringValue.of(n)), NEVER);
    }
    table.remove(77, key(7));

    for (int n = 0; n < 20; n++) {
      Object item = table.find(77, key(n));
      assertThat(item == null ? null : Items.value(item))
          .isEqualTo(n == 7 ? null : StringValue.of(n));
    }
  }

  @Test
  void aReadCallsAKeyDeadOnlyOnceTheLogDoes() {
    db.put(key(1), StringValue.of(1), 2000);

    keyspace.beginRead(() -> 2000);
    assertThat(db.contains(key(1))).isTrue();
    keyspace.beginRead(() -> 2001);
    assertThatThrownBy(() -> db.contains(key(1))).isInstanceOf(AheadOfLogException.class);

    keyspace.beginEntry(2, 2001);
    keyspace.beginRead(() -> 0);
    assertThat(db.contains(key(1))).isFalse();
    assertThat(db.size()).as("a read removes nothing").isOne();
    assertThatThrownBy(() -> db.put(key(2), StringValue.of(2), NEVER))
        .isInstanceOf(IllegalStateException.class);
  }

  @Test
  void theSweepFindsEveryExpiredKeyInBoundedPassesAndThenRests() {
    Database other = keyspace.database(9);
    for (int n = 0; n < 30_000; n++) {
      (n % 2 == 0 ? db : other)
          .put(
              n % 5 == 0 ? key(n) : Bytes.utf8("k" + n),
              StringValue.of(n),
              n % 3 == 0 ? 9000 : 2000);
    }
    ExpirySweep sweep = new ExpirySweep();
    keyspace.beginEntry(2, 3000);

    ExpirySweep.Pass pass;
    do {
      pass = sweep.run(keyspace, 3000);
      assertThat(pass.keys()).hasSizeLessThan(2200);
      pass.keys().forEach(key -> keyspace.database(key.database()).removeExpiredAt(key.position()));
    } while (pass.isCutShort());

    assertThat(keyspace.size()).isEqualTo(10_000);
    assertThat(sweep.run(keyspace, 3000).keys()).isEmpty();
    assertThat(sweep.run(keyspace, 9001).keys()).isNotEmpty();
  }

  @Test
  void aSlotListsItsKeysAndKnowsItsLastChange() {
    IntStream.range(0, 5000).forEach(n -> db.put(Bytes.utf8("k" + n), StringValue.of(n), NEVER));
    keyspace.beginEntry(5, 1000);
    db.put(key(1), StringValue.of(1), NEVER);
    int slot = Slots.of(key(1));

    List<Bytes> listed = new ArrayList<>();
    db.forEachInSlot(slot, (key, value, deadline) -> listed.add(key));

    assertThat(listed)
        .contains(key(1))
        .isEqualTo(keysOf(db).stream().filter(key -> Slots.of(key) == slot).toList());
    assertThat(keyspace.slotChangedAt(slot)).isEqualTo(5);
    assertThat(keyspace.slotChangedAt(slot + 1)).isLessThan(5);
  }
}
