package io.redoubt.server.value.set;

import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.server.value.DumpCodec;
import io.redoubt.server.value.EncodingLimits;
import io.redoubt.server.value.Encodings;
import io.redoubt.server.value.Twins;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SetValueTest {
  private static final Encodings DEFAULT = new Encodings(EncodingLimits.DEFAULT, Twins.HASHER);
  private static final long[] EDGES = {
    0, Short.MAX_VALUE, Short.MIN_VALUE, Integer.MAX_VALUE, Integer.MIN_VALUE, Long.MAX_VALUE
  };

  @Property(seed = "1", tries = 40)
  void editsAgreeWithAPlainSetThroughForksAndRestores(@ForAll long seed) {
    Random random = new Random(seed);
    int spread = random.nextBoolean() ? 10 : 400;
    boolean strings = random.nextBoolean();
    Set<Bytes> model = new HashSet<>();
    Twins<SetValue> twins = new Twins<>(SetValue.class, SetValue.empty());
    for (int step = 0; step < 2000; step++) {
      Bytes number = Bytes.decimal(nearAnEdge(random, spread));
      Bytes member = strings && random.nextInt(100) == 0 ? Bytes.utf8("0" + number) : number;
      assertThat(twins.value().contains(member)).isEqualTo(model.contains(member));
      if (random.nextInt(10) < (step < 1000 ? 9 : 1)) {
        model.add(member);
        twins.change(set -> set.add(member, DEFAULT));
      } else {
        model.remove(member);
        twins.change(set -> set.remove(member));
      }
      assertThat(twins.value().size()).isEqualTo(model.size());
      if (step % 200 == 199) {
        twins.checkAndSnapshot();
        assertThat(new HashSet<>(Twins.partsOf(twins.value()))).isEqualTo(model);
      }
    }
  }

  @Property(seed = "2", tries = 200)
  void anIntsetIsSortedAndAsWideAsItsWidestMember(@ForAll long seed) {
    Random random = new Random(seed);
    TreeSet<Long> model = new TreeSet<>();
    SetValue set = SetValue.empty();
    for (int step = 0; step < 8; step++) {
      long number = nearAnEdge(random, 3);
      model.add(number);
      set = set.add(Bytes.decimal(number), DEFAULT);

      long widest = Math.max(~model.first(), model.last());
      long width = widest > Integer.MAX_VALUE ? 8 : widest > Short.MAX_VALUE ? 4 : 2;
      assertThat(set.footprint()).isEqualTo(1 + width * model.size());
      assertThat(Twins.partsOf(set)).isEqualTo(model.stream().map(Bytes::decimal).toList());
    }
  }

  @ParameterizedTest
  @CsvSource({
    "511, -1, 1, intset",
    "512, -1, 1, hashtable",
    "512, 7, 1, intset",
    "127, x, 64, listpack",
    "127, x, 65, hashtable",
    "128, x, 1, hashtable",
    "1, -0, 1, listpack",
    "1, 9223372036854775808, 1, listpack"
  })
  void theEncodingFollowsTheLimitsAndSurvivesADump(
      int integers, String last, int repeats, String encoding) {
    SetValue set = SetValue.empty();
    for (int number = 0; number < integers; number++) {
      set = set.add(Bytes.decimal(number), DEFAULT);
    }
    set = set.add(Bytes.utf8(last.repeat(repeats)), DEFAULT);
    SetValue restored = (SetValue) DumpCodec.unpack(DumpCodec.pack(set), DEFAULT, bytes -> {});

    assertThat(set.encoding()).isEqualTo(encoding);
    assertThat(restored.encoding()).isEqualTo(encoding);
    assertThat(Twins.partsOf(restored)).isEqualTo(Twins.partsOf(set));
  }

  /** Past {@link Long#MAX_VALUE} it wraps around, and so reaches the other end too. */
  private static long nearAnEdge(Random random, int spread) {
    return EDGES[random.nextInt(EDGES.length)] + random.nextInt(spread) - spread / 2;
  }
}
