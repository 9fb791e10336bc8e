package io.redoubt.proto.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class PackingTest {
  @Property(seed = "1")
  void numbersSurvive(@ForAll long number) {
    Unpacker in =
        new Unpacker(new Packer(0).varint(number).zigzag(number).fixed64(number).toBytes());

    assertThat(List.of(in.varint(), in.zigzag(), in.fixed64())).containsOnly(number);
    assertThat(in.hasMore()).isFalse();
  }

  @Property(seed = "2", tries = 300)
  void commandsSurviveWithinTheirStatedSize(
      @ForAll long lane,
      @ForAll @IntRange(max = 15) int database,
      @ForAll @Size(min = 1, max = 8) List<byte[]> parts) {
    Invocation sent =
        new Invocation(lane, database, Args.of(parts.stream().map(Bytes::wrap).toList()));
    Packer out = new Packer(0);
    sent.packInto(out);

    assertThat(Invocation.unpackAll(out.toBytes())).containsExactly(sent);
    assertThat((long) out.size())
        .isLessThanOrEqualTo(Invocation.HEADER_BYTES + sent.args().packedSize());
  }

  @Property(seed = "3", tries = 300)
  void repliesSurvive(@ForAll("replies") Reply reply) {
    assertThat(ReplyCodec.unpackAll(ReplyCodec.packAll(List.of(reply, reply))))
        .containsExactly(reply, reply);
  }

  @Provide
  Arbitrary<Reply> replies() {
    Arbitrary<String> text = Arbitraries.strings().withCharRange('\0', '\377').ofMaxLength(20);
    Arbitrary<Bytes> bytes = text.map(value -> Bytes.wrap(value.getBytes(ISO_8859_1)));
    Arbitrary<Reply> plain =
        Arbitraries.oneOf(
            Arbitraries.of(Reply.OK, Reply.Nil.BULK, Reply.Nil.ARRAY),
            Arbitraries.longs().map(Reply.Int::new),
            bytes.map(Reply.Bulk::new),
            bytes.map(Reply.Verbatim::new),
            bytes.map(Reply.Real::new),
            text.map(Reply.Status::new),
            text.map(Reply.Refusal::new),
            Arbitraries.of(Reply.Code.class).map(code -> new Reply.Failure(code, "why")));
    return Arbitraries.recursive(
        () -> plain,
        inner ->
            Arbitraries.of(Reply.Shape.class)
                .flatMap(
                    shape ->
                        inner
                            .list()
                            .ofMaxSize(4)
                            .<Reply>map(items -> new Reply.Aggregate(shape, items))),
        0,
        3);
  }

  @Test
  void garbageIsParsedOrCalledMalformed() {
    Random random = new Random(4);
    int malformed = 0;
    for (int i = 0; i < 20_000; i++) {
      byte[] garbage = new byte[random.nextInt(24)];
      for (int j = 0; j < garbage.length; j++) {
        garbage[j] = (byte) (random.nextBoolean() ? random.nextInt(4) : random.nextInt());
      }
      try {
        assertThat(
                i % 2 == 0
                    ? Invocation.unpackAll(Bytes.wrap(garbage))
                    : ReplyCodec.unpackAll(Bytes.wrap(garbage)))
            .hasSizeLessThanOrEqualTo(garbage.length);
      } catch (MalformedException expected) {
        malformed++;
      }
    }
    assertThat(malformed).isBetween(1, 19_999);
  }

  @Test
  void deepNestingIsRefused() {
    assertThatThrownBy(() -> ReplyCodec.unpackAll(Bytes.utf8("*\1".repeat(100_000) + "K")))
        .isInstanceOf(MalformedException.class)
        .hasMessageContaining("nested");
  }
}
