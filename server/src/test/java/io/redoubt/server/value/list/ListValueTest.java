package io.redoubt.server.value.list;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Packer;
import io.redoubt.proto.wire.Unpacker;
import io.redoubt.server.value.ChunkedValue;
import io.redoubt.server.value.EncodingLimits;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ListValueTest {
  private static final EncodingLimits LIMITS = EncodingLimits.DEFAULT;

  /** The chunks of one value, as a snapshot store holds them. */
  private static final class Disk implements ChunkedValue.ChunkSink {
    final Map<Long, Bytes> chunks = new TreeMap<>();
    long written;

    @Override
    public void put(long number, Bytes chunk) {
      chunks.put(number, chunk.copy());
      written += chunk.length();
    }

    @Override
    public void remove(long number) {
      chunks.remove(number);
    }

    Quicklist saveAndRestore(Quicklist list) {
      written = 0;
      list.saveChangedChunks(this);
      Packer head = new Packer(16);
      list.packHead(head);
      return Quicklist.restore(new Unpacker(head.toBytes()), chunks);
    }
  }

  @Property(seed = "1", tries = 60)
  void editsAgreeWithAPlainListThroughForksAndRestores(@ForAll long seed) {
    Random random = new Random(seed);
    EncodingLimits limits = withListSize(new int[] {4, 512, -1}[random.nextInt(3)]);
    int longest = new int[] {8, 300, 12_000}[random.nextInt(3)];
    List<Bytes> pool = Stream.generate(() -> element(random, longest)).limit(12).toList();
    List<Bytes> model = new ArrayList<>();
    ListValue list = ListValue.empty();
    ListValue twin = list;
    Quicklist frozen = Quicklist.of(List.of());
    List<Bytes> frozenModel = List.of();
    Disk disk = new Disk();
    for (int step = 0; step < 150; step++) {
      UnaryOperator<ListValue> edit = editOf(model, random, pool, limits);
      list = edit.apply(list);
      twin = edit.apply(twin);
      checkReads(list, model, random, pool);
      assertThat(twin.footprint()).isEqualTo(list.footprint());
      if (!(list instanceof Quicklist large)) {
        disk = new Disk();
      } else if (random.nextInt(8) == 0) {
        assertThat(contentOf(frozen).equals(frozenModel)).isTrue();
        assertThat(contentOf(twin).equals(model)).isTrue();
        Quicklist restored = disk.saveAndRestore(large);
        Disk whole = new Disk();
        restored.saveChangedChunks(whole);
        assertThat(disk.chunks.equals(whole.chunks)).isTrue();
        twin = random.nextBoolean() ? restored : large.copy();
        frozen = large;
        frozenModel = List.copyOf(model);
        list = large.fork();
      }
    }
    assertThat(contentOf(twin)).isEqualTo(model);
  }

  @Test
  void aSnapshotWritesOnlyTheNodesAroundAnEdit() {
    Quicklist list = numbers(100_000);
    Disk disk = new Disk();
    disk.saveAndRestore(list);
    Quicklist fork = list.fork();
    fork.splice(40_000, 0, Bytes.utf8("x".repeat(100)), LIMITS);
    fork.remove(End.LEFT, number(70_000), Integer.MAX_VALUE, LIMITS);

    assertThat(contentOf(disk.saveAndRestore(fork)).equals(contentOf(fork))).isTrue();
    assertThat(disk.written).isLessThan(4L * ListNode.MAX_BYTES);
  }

  @Test
  void aShortMemberIsChargedLittleMoreThanItsBytes() {
    assertThat(numbers(1_000_000).footprint()).isBetween(16_000_000L, 18_500_000L);
  }

  @Test
  void anElementThatWasReadOutlivesItsPlace() {
    Quicklist list = numbers(1000);
    List<Bytes> read = new ArrayList<>();
    list.forRange(999, 1, read::add);
    list.drop(End.RIGHT, 1, LIMITS).push(End.RIGHT, List.of(number(5)), LIMITS);

    assertThat(read).containsExactly(number(999));
  }

  @Test
  void aListUnpacksPastALimitAndPacksAgainAtHalf() {
    ListValue full =
        ListValue.empty()
            .push(End.RIGHT, Collections.nCopies(512, Bytes.wrap(new byte[64])), LIMITS);
    assertThat(full.encoding()).isEqualTo("listpack");
    assertThat(full.splice(0, 1, Bytes.wrap(new byte[65]), LIMITS).encoding())
        .isEqualTo("quicklist");

    ListValue aboveHalf =
        full.push(End.LEFT, List.of(Bytes.EMPTY), LIMITS).drop(End.LEFT, 256, LIMITS);
    assertThat(aboveHalf.encoding()).isEqualTo("quicklist");
    assertThat(aboveHalf.drop(End.LEFT, 1, LIMITS).encoding()).isEqualTo("listpack");
  }

  @Test
  void aNegativeLimitCountsBytesAlone() {
    List<Bytes> large = List.of(Bytes.wrap(new byte[5000]));
    ListValue one = ListValue.empty().push(End.LEFT, large, withListSize(-2));

    assertThat(one.encoding()).isEqualTo("listpack");
    assertThat(one.push(End.LEFT, large, withListSize(-2)).encoding()).isEqualTo("quicklist");
  }

  /** Makes a random edit to the model, and returns the same edit for a list. */
  private static UnaryOperator<ListValue> editOf(
      List<Bytes> model, Random random, List<Bytes> pool, EncodingLimits limits) {
    End end = random.nextBoolean() ? End.LEFT : End.RIGHT;
    List<Bytes> fromEnd = seenFrom(end, model);
    Bytes element = pool.get(random.nextInt(pool.size()));
    int many = 1 + random.nextInt(random.nextBoolean() ? 3 : 200);
    switch (model.isEmpty() ? 0 : random.nextInt(5)) {
      case 0, 1 -> {
        List<Bytes> pushed = random.ints(many, 0, pool.size()).mapToObj(pool::get).toList();
        pushed.forEach(each -> fromEnd.add(0, each));
        return list -> list.push(end, pushed, limits);
      }
      case 2 -> {
        int count = Math.min(2 * many - 2, model.size());
        fromEnd.subList(0, count).clear();
        return list -> list.drop(end, count, limits);
      }
      case 3 -> {
        int removed = random.nextInt(2);
        int index = random.nextInt(model.size() + 1 - removed);
        model.subList(index, index + removed).clear();
        model.add(index, element);
        return list -> list.splice(index, removed, element, limits);
      }
      default -> {
        IntStream.range(0, many).forEach(turn -> fromEnd.remove(element));
        return list -> list.remove(end, element, many, limits);
      }
    }
  }

  private static void checkReads(
      ListValue list, List<Bytes> model, Random random, List<Bytes> pool) {
    assertThat(list.size()).isEqualTo(model.size());
    int from = random.nextInt(model.size() + 1);
    int count = random.nextInt(model.size() - from + 1);
    List<Bytes> range = new ArrayList<>();
    list.forRange(from, count, range::add);
    assertThat(range.equals(model.subList(from, from + count))).isTrue();

    End end = random.nextBoolean() ? End.LEFT : End.RIGHT;
    Bytes wanted = pool.get(random.nextInt(pool.size()));
    List<Integer> found = new ArrayList<>();
    list.search(end, wanted, from, distance -> found.add(distance) && found.size() < 20);
    assertThat(found)
        .isEqualTo(
            IntStream.range(0, from)
                .filter(at -> seenFrom(end, model).get(at).equals(wanted))
                .limit(20)
                .boxed()
                .toList());
  }

  private static List<Bytes> seenFrom(End end, List<Bytes> model) {
    return end == End.LEFT ? model : Lists.reverse(model);
  }

  private static Bytes element(Random random, int longest) {
    byte[] bytes = new byte[random.nextInt(random.nextInt(3) == 0 ? longest : 60)];
    random.nextBytes(bytes);
    return Bytes.wrap(bytes);
  }

  private static EncodingLimits withListSize(int size) {
    return new EncodingLimits(size, 64, 0, 0, 0, 0, 0, 0, 0);
  }

  private static Bytes number(int number) {
    return Bytes.decimal(1_000_000_000_000_000L + number);
  }

  private static Quicklist numbers(int count) {
    return Quicklist.of(IntStream.range(0, count).mapToObj(ListValueTest::number).toList());
  }

  private static List<Bytes> contentOf(ListValue list) {
    List<Bytes> content = new ArrayList<>();
    list.forEachPart(content::add);
    return content;
  }
}
