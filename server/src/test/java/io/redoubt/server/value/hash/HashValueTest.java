package io.redoubt.server.value.hash;

import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.server.value.DumpCodec;
import io.redoubt.server.value.EncodingLimits;
import io.redoubt.server.value.Encodings;
import io.redoubt.server.value.Twins;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HashValueTest {
  private static final Encodings DEFAULT = new Encodings(EncodingLimits.DEFAULT, Twins.HASHER);

  @Property(seed = "1", tries = 30)
  void editsAgreeWithAMapThroughForksAndRestores(@ForAll long seed) {
    Random random = new Random(seed);
    int fields = random.nextBoolean() ? 30 : 900;
    boolean longTexts = random.nextBoolean();
    Map<Bytes, Bytes> model = new LinkedHashMap<>();
    Twins<HashValue> twins = new Twins<>(HashValue.class, HashValue.empty());
    boolean outgrown = false;
    for (int step = 0; step < 3000; step++) {
      // Fields and values look alike, so that a search must not take one for the other.
      Bytes field = Bytes.decimal(random.nextInt(fields));
      Bytes value =
          longTexts && random.nextInt(500) == 0
              ? Bytes.wrap(new byte[64 + random.nextInt(2)])
              : Bytes.decimal(random.nextInt(fields));
      assertThat(twins.value().get(field)).isEqualTo(model.get(field));
      if (random.nextInt(10) < (step < 1500 ? 9 : 1)) {
        model.put(field, value);
        twins.change(hash -> hash.put(field, value, DEFAULT));
        outgrown |= model.size() > 512 || value.length() > 64;
      } else {
        model.remove(field);
        twins.change(hash -> hash.remove(field));
      }
      assertThat(twins.value().size()).isEqualTo(model.size());
      assertThat(twins.value().encoding()).isEqualTo(outgrown ? "hashtable" : "listpack");
      if (step % 200 == 199) {
        twins.checkAndSnapshot();
        assertThat(contentOf(twins.value())).isEqualTo(model);
        if (!outgrown) {
          assertThat(contentOf(twins.value())).containsExactlyEntriesOf(model);
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 512, 513})
  void aDumpGivesTheSameHashBack(int fields) {
    HashValue hash = filled(fields, Bytes.EMPTY, DEFAULT);
    HashValue restored = (HashValue) DumpCodec.unpack(DumpCodec.pack(hash), DEFAULT, bytes -> {});

    assertThat(Twins.partsOf(restored)).isEqualTo(Twins.partsOf(hash));
    assertThat(restored.encoding()).isEqualTo(hash.encoding());
  }

  @Test
  void noSettingKeepsAHugeHashPacked() {
    Encodings unlimited = new Encodings(EncodingLimits.of(() -> Integer.MAX_VALUE), Twins.HASHER);
    Bytes value = Bytes.wrap(new byte[100_000]);

    assertThat(filled(2, value, unlimited).encoding()).isEqualTo("listpack");
    assertThat(filled(3, value, unlimited).encoding()).isEqualTo("hashtable");
  }

  private static HashValue filled(int fields, Bytes value, Encodings encodings) {
    HashValue hash = HashValue.empty();
    for (int field = 0; field < fields; field++) {
      hash = hash.put(Bytes.decimal(field), value, encodings);
    }
    return hash;
  }

  private static Map<Bytes, Bytes> contentOf(HashValue hash) {
    Map<Bytes, Bytes> content = new LinkedHashMap<>();
    hash.forEach(entry -> content.put(entry.key(), entry.value()));
    return content;
  }
}
