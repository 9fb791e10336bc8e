package io.redoubt.server.value;

import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.proto.wire.Bytes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ElementTableTest {
  private static final SipHash HASHER = new SipHash(5, 6);

  private static Bytes text(int number) {
    return Bytes.utf8(number + "-".repeat(number % 20 == 0 ? 250 + number % 7 : 0));
  }

  private static Map<Bytes, Bytes> contentOf(ElementTable table) {
    Map<Bytes, Bytes> content = new LinkedHashMap<>();
    table.forEach(content::put);
    return content;
  }

  private static void save(ElementTable table, Map<Long, Bytes> chunks) {
    table.saveChangedChunks(
        new ChunkedValue.ChunkSink() {
          @Override
          public void put(long number, Bytes chunk) {
            chunks.put(number, chunk);
          }

          @Override
          public void remove(long number) {
            chunks.remove(number);
          }
        });
  }

  @Property(seed = "1", tries = 8)
  void agreesWithAMapThroughGrowthShrinkingAndSnapshots(@ForAll long seed) {
    Random random = new Random(seed);
    Map<Bytes, Bytes> model = new HashMap<>();
    Map<Long, Bytes> chunks = new TreeMap<>();
    ElementTable table = new ElementTable(HASHER);
    for (int round = 0; round < 16; round++) {
      ElementTable frozen = table;
      Map<Bytes, Bytes> frozenContent = new HashMap<>(model);
      table = table.fork();
      for (int step = 0; step < 3000; step++) {
        Bytes key = text(random.nextInt(2000));
        if (round % 8 < 3 ? random.nextInt(8) > 0 : random.nextInt(100) == 0) {
          Bytes value = text(random.nextInt(100));
          assertThat(table.put(key, value)).isEqualTo(model.put(key, value));
        } else {
          assertThat(table.remove(key)).isEqualTo(model.remove(key));
        }
      }
      save(frozen, chunks);
      ElementTable restored = ElementTable.restore(chunks, HASHER);

      assertThat(contentOf(table)).isEqualTo(model).hasSize(table.size());
      assertThat(contentOf(restored)).isEqualTo(frozenContent);
      assertThat(restored.footprint()).isEqualTo(frozen.footprint());
      for (int pick = 0; pick < 20 && frozen.size() > 0; pick++) {
        assertThat(restored.random(new SplittableRandom(pick)))
            .isEqualTo(frozen.random(new SplittableRandom(pick)));
      }
    }
  }

  @Test
  void aScanThatDeletesWhatItSeesGivesEachEntryOnceAndPicksStillWork() {
    ElementTable table = new ElementTable(HASHER);
    IntStream.range(0, 50_000).forEach(n -> table.put(Bytes.decimal(n), Bytes.EMPTY));
    List<Bytes> seen = new ArrayList<>();
    long cursor = 0;
    do {
      assertThat(table.get(table.random(new SplittableRandom(cursor)).key())).isNotNull();
      int before = seen.size();
      cursor = table.scan(cursor, 7, (key, value) -> seen.add(key));
      assertThat(seen.size() - before).isLessThanOrEqualTo(9);
      seen.subList(before, seen.size()).forEach(table::remove);
    } while (cursor != 0);

    assertThat(seen).hasSize(50_000).doesNotHaveDuplicates();
    assertThat(table.footprint()).isEqualTo(new ElementTable(HASHER).footprint());
  }

  @Test
  void picksAreUniform() {
    ElementTable table = new ElementTable(HASHER);
    IntStream.range(0, 500).forEach(n -> table.put(Bytes.decimal(n), Bytes.EMPTY));
    SplittableRandom random = new SplittableRandom(1);
    Map<Bytes, Long> counts =
        Stream.generate(() -> table.random(random).key())
            .limit(500_000)
            .collect(Collectors.groupingBy(key -> key, Collectors.counting()));

    assertThat(counts.values())
        .hasSize(500)
        .allSatisfy(count -> assertThat(count).isBetween(850L, 1150L));
  }

  @Property(seed = "2", tries = 200)
  void aListpackSplicesAsAListDoes(@ForAll long seed) {
    Random random = new Random(seed);
    List<Bytes> model = new ArrayList<>();
    Listpack pack = Listpack.EMPTY;
    for (int step = 0; step < 30; step++) {
      int at = random.nextInt(model.size() + 1);
      int removed = random.nextInt(3);
      List<Bytes> inserted =
          Stream.generate(() -> text(random.nextInt(40))).limit(random.nextInt(12)).toList();
      pack = pack.cursor().skip(at).splice(removed, inserted.toArray(Bytes[]::new));
      model.subList(at, Math.min(model.size(), at + removed)).clear();
      model.addAll(at, inserted);
    }

    assertThat(pack).isEqualTo(Listpack.of(model));
    List<Bytes> elements = new ArrayList<>();
    pack.forEach(elements::add);
    assertThat(elements).isEqualTo(model).hasSize(pack.size());
    model.forEach(
        element ->
            assertThat(Listpack.of(model).cursor().seek(element, 1).index())
                .isEqualTo(model.indexOf(element)));
  }
}
