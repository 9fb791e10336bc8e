package io.redoubt.server.command.bitmap;

import static io.redoubt.server.command.TestGroups.items;
import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.TestGroups;
import java.util.BitSet;
import java.util.Map;
import java.util.Random;
import java.util.function.BiConsumer;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class BitmapCommandsTest {
  private static final int SLICE_BITS = Words.SLICE_BYTES * Byte.SIZE;

  @Property(seed = "1", tries = 200)
  void countsAndFindsAsABitSetDoes(@ForAll long seed) {
    Random random = new Random(seed);
    TestGroups store = new TestGroups(1);
    BitSet bits = fill(store, "k", random);
    int first = nearASliceEdge(random);
    int last = nearASliceEdge(random);
    BitSet inRange = bits.get(0, last + 1);
    inRange.clear(0, first);

    String range = " " + first + " " + last + " BIT";
    assertThat(store.call("BITCOUNT k" + range)).isEqualTo(Reply.of(inRange.cardinality()));
    assertThat(store.call("BITPOS k 1" + range)).isEqualTo(Reply.of(inRange.nextSetBit(0)));
  }

  @Property(seed = "1", tries = 50)
  void combinesAsBitSetsDo(@ForAll long seed) {
    Map<String, BiConsumer<BitSet, BitSet>> operations =
        Map.of("AND", BitSet::and, "OR", BitSet::or, "XOR", BitSet::xor);
    operations.forEach(
        (name, operation) -> {
          Random random = new Random(seed);
          TestGroups store = new TestGroups(1);
          BitSet expected = fill(store, "a", random);
          operation.accept(expected, fill(store, "b", random));

          store.call("BITOP " + name + " c a b b b");
          assertThat(store.call("BITCOUNT c")).isEqualTo(Reply.of(expected.cardinality()));
          expected.stream()
              .forEach(bit -> assertThat(store.call("GETBIT c " + bit)).isEqualTo(Reply.ONE));
        });
  }

  @Test
  void offsetsReachTheLastBitOfTheLongestString() {
    TestGroups store = new TestGroups(1);
    assertThat(store.call("SETBIT k 4294967295 1")).isEqualTo(Reply.ZERO);
    assertThat(store.call("STRLEN k")).isEqualTo(Reply.of(TestGroups.MAX_STRING_BYTES));
    assertThat(store.call("BITPOS k 1")).isEqualTo(Reply.of(4294967295L));
    assertThat(store.call("BITCOUNT k -9 -1 BIT")).isEqualTo(Reply.ONE);
    assertThat(items(store.call("BITFIELD_RO k GET u8 4294967292"))).containsExactly(Reply.of(16));
  }

  @Test
  void anOffsetInFieldsCannotWrapAround() {
    assertThat(new TestGroups(1).call("BITFIELD k SET u8 #2305843009213693952 1"))
        .isEqualTo(new Reply.Refusal("ERR bit offset is not an integer or out of range"));
  }

  private static BitSet fill(TestGroups store, String key, Random random) {
    BitSet bits = new BitSet();
    for (int i = random.nextInt(60); i >= 0; i--) {
      int bit = nearASliceEdge(random);
      bits.set(bit);
      store.call("SETBIT " + key + " " + bit + " 1");
    }
    return bits;
  }

  private static int nearASliceEdge(Random random) {
    return Math.abs(random.nextInt(3) * SLICE_BITS + random.nextInt(-70, 70));
  }
}
