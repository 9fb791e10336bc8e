package io.redoubt.server.value.zset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.MalformedException;
import io.redoubt.server.value.DumpCodec;
import io.redoubt.server.value.EncodingLimits;
import io.redoubt.server.value.Encodings;
import io.redoubt.server.value.Twins;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SortedSetValueTest {
  private static final Encodings DEFAULT = new Encodings(EncodingLimits.DEFAULT, Twins.HASHER);
  private static final double[] SCALES = {1, -1, 0.1, 0x1p46, 1e300, Double.POSITIVE_INFINITY};

  /** A sorted list, changed in step with the value under test. */
  private static final class Model {
    final List<Scored> entries = new ArrayList<>();
    final Map<Bytes, Double> scores = new HashMap<>();
    final Twins<SortedSetValue> twins = new Twins<>(SortedSetValue.class, SortedSetValue.empty());

    void put(Bytes member, double score) {
      forget(member);
      scores.put(member, score);
      Scored entry = new Scored(member, score);
      entries.add(~Collections.binarySearch(entries, entry), entry);
      twins.change(set -> set.put(member, score, DEFAULT));
    }

    void remove(Bytes member) {
      forget(member);
      twins.change(set -> set.remove(member));
    }

    void removeRange(int from, int to) {
      List.copyOf(entries.subList(from, to)).forEach(entry -> forget(entry.member()));
      twins.change(set -> set.removeRange(from, to));
    }

    private void forget(Bytes member) {
      Double score = scores.remove(member);
      if (score != null) {
        entries.remove(Collections.binarySearch(entries, new Scored(member, score)));
      }
    }
  }

  @Property(seed = "1", tries = 24)
  void editsAgreeWithASortedListThroughForksAndRestores(@ForAll long seed) {
    Random random = new Random(seed);
    int members = random.nextInt(3) == 0 ? 100 : 3000;
    boolean large = random.nextBoolean();
    Model model = new Model();
    for (int step = 0; step < 4000; step++) {
      int number = random.nextInt(members);
      Bytes member =
          Bytes.utf8(
              number == 0 ? "" : number + "é".repeat(large && number % 9 == 0 ? number % 200 : 0));
      if (random.nextInt(10) < (step < 2500 ? 9 : 2)) {
        model.put(member, randomScore(random));
      } else if (random.nextInt(20) > 0) {
        model.remove(member);
      } else {
        int count = random.nextInt(Math.min(model.entries.size(), 100) + 1);
        int last = model.entries.size() - count;
        int from = random.nextBoolean() ? random.nextInt(last + 1) : random.nextInt(2) * last;
        model.removeRange(from, from + count);
      }
      assertThat(model.twins.value().score(member).orElse(0))
          .isEqualTo(model.scores.getOrDefault(member, 0.0));
      if (step % 100 == 0) {
        checkReads(model.twins.value(), model.entries, random);
      }
      if (step % 500 == 499) {
        model.twins.checkAndSnapshot();
      }
    }
  }

  @Test
  void aCopyIsEqualAndIndependent() {
    SortedSetValue set = numbered(1000);
    List<Scored> entries = entries(set, 0, 1000, false);
    SortedSetValue copy = (SortedSetValue) set.copy();
    assertThat(copy.footprint()).isEqualTo(set.footprint());

    assertThat(set.removeRange(0, 1000).size()).isZero();
    checkReads(copy, entries, new Random(1));
  }

  @ParameterizedTest
  @CsvSource({"127, 64, listpack", "127, 65, skiplist", "128, 1, skiplist"})
  void theEncodingFollowsTheLimitsAndSurvivesADump(int size, int lastLength, String encoding) {
    SortedSetValue set = numbered(size).put(Bytes.utf8("x".repeat(lastLength)), 0.5, DEFAULT);
    SortedSetValue restored =
        (SortedSetValue) DumpCodec.unpack(DumpCodec.pack(set), DEFAULT, bytes -> {});

    assertThat(set.encoding()).isEqualTo(encoding);
    assertThat(restored.encoding()).isEqualTo(encoding);
    assertThat(Twins.partsOf(restored)).isEqualTo(Twins.partsOf(set));
  }

  @Test
  void partsThatAreNoSortedSetAreRefused() {
    Bytes member = Bytes.utf8("m");
    Bytes one = Scores.full(1);
    for (List<Bytes> parts :
        List.of(
            List.of(member),
            List.of(member, member),
            List.of(member, Scores.full(Double.NaN)),
            List.of(member, one, member, one))) {
      assertThatThrownBy(() -> new SortedSetType().fromParts(parts.iterator(), DEFAULT))
          .isInstanceOf(MalformedException.class);
    }
  }

  private static void checkReads(SortedSetValue set, List<Scored> model, Random random) {
    assertThat(entries(set, 0, set.size(), false)).isEqualTo(model);
    int to = random.nextInt(model.size() + 1);
    int from = random.nextInt(to + 1);
    assertThat(entries(set, from, to, true)).isEqualTo(Lists.reverse(model.subList(from, to)));
    if (from < to) {
      Scored entry = model.get(from);
      assertThat(set.at(from)).isEqualTo(entry);
      assertThat(set.rank(Bound.before(entry.member(), entry.score()))).isEqualTo(from);
    }
    double score = randomScore(random);
    assertThat(set.rank(new Bound(score, null, false)))
        .isEqualTo(model.stream().filter(entry -> entry.score() < score).count());
    assertThat(set.rank(new Bound(score, null, true)))
        .isEqualTo(model.stream().filter(entry -> entry.score() <= score).count());
  }

  private static List<Scored> entries(SortedSetValue set, int from, int to, boolean descending) {
    List<Scored> entries = new ArrayList<>();
    set.visit(from, to, descending, (member, score) -> entries.add(new Scored(member, score)));
    return entries;
  }

  private static SortedSetValue numbered(int size) {
    SortedSetValue set = SortedSetValue.empty();
    for (int number = 0; number < size; number++) {
      set = set.put(Bytes.decimal(number), number, DEFAULT);
    }
    return set;
  }

  private static double randomScore(Random random) {
    return SCALES[random.nextInt(SCALES.length)] * (1 + random.nextInt(20));
  }
}
