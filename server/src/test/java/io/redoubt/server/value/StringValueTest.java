package io.redoubt.server.value;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Longs;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Packer;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class StringValueTest {
  @Property(seed = "1", tries = 60)
  void editsAgreeWithAPlainArrayAndNeverReachAFork(@ForAll long seed) {
    Random random = new Random(seed);
    int reach = random.nextBoolean() ? 200 : 5 * ChunkedString.CHUNK_BYTES;
    StringValue value = StringValue.empty();
    byte[] model = {};
    IdentityHashMap<StringValue, Bytes> frozen = new IdentityHashMap<>();
    for (int step = 0; step < 40; step++) {
      byte[] data = new byte[1 + random.nextInt(random.nextBoolean() ? 4 : reach / 2)];
      random.nextBytes(data);
      int offset = random.nextBoolean() ? model.length : random.nextInt(reach);
      if (value instanceof ChunkedString chunked && random.nextInt(4) == 0) {
        frozen.put(chunked, Bytes.wrap(model.clone()));
        value = random.nextBoolean() ? chunked.fork() : chunked.copy();
      }
      value = value.write(offset, Bytes.wrap(data));
      model = Arrays.copyOf(model, Math.max(model.length, offset + data.length));
      System.arraycopy(data, 0, model, offset, data.length);

      int from = random.nextInt(model.length);
      assertThat(value.slice(from, model.length))
          .isEqualTo(Bytes.wrap(model, from, model.length - from));
    }
    assertThat(value.bytes()).isEqualTo(Bytes.wrap(model));
    frozen.forEach((old, content) -> assertThat(old.bytes()).isEqualTo(content));
  }

  @Property(seed = "2")
  void everyLongIsAnInt(@ForAll long number) {
    assertThat(StringValue.of(Bytes.decimal(number))).isEqualTo(new IntString(number));
  }

  @Property(seed = "3", tries = 5000)
  void onlyTheCanonicalSpellingIsAnInt(
      @ForAll @CharRange(from = '0', to = '9') @Chars({'-', '+', ' '}) @StringLength(max = 21)
          String text) {
    Long number = Longs.tryParse(text);
    boolean canonical = number != null && number.toString().equals(text);

    assertThat(StringValue.of(Bytes.utf8(text)).encoding()).isEqualTo(canonical ? "int" : "embstr");
  }

  @Test
  void oneBeyondTheRangeIsText() {
    assertThat(Decimals.parseLong(Bytes.utf8("9223372036854775808"))).isEmpty();
    assertThat(Decimals.parseLong(Bytes.utf8("-9223372036854775809"))).isEmpty();
  }

  @Property(seed = "4")
  void sipHashAgreesWithGuava(@ForAll long key0, @ForAll long key1, @ForAll byte[] data) {
    Bytes padded = new Packer(0).octet(1).raw(Bytes.wrap(data)).octet(2).toBytes();

    assertThat(new SipHash(key0, key1).hash(padded.slice(1, 1 + data.length)))
        .isEqualTo(Hashing.sipHash24(key0, key1).hashBytes(data).asLong());
  }
}
