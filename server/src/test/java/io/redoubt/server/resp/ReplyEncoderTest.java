package io.redoubt.server.resp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import java.util.List;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class ReplyEncoderTest {
  @Property(seed = "1")
  void integersAreDecimal(@ForAll long value) {
    assertThat(encode(Reply.of(value), false)).isEqualTo(":" + value + "\r\n");
  }

  @Property(seed = "2", tries = 100)
  void copiedAndWrappedStringsKeepTheirOrder(
      @ForAll @Size(max = 12) List<@IntRange(max = 70_000) Integer> lengths) {
    List<String> strings =
        lengths.stream().map(length -> Character.toString(length % 256).repeat(length)).toList();
    List<Reply> views =
        strings.stream()
            .map(text -> Reply.bulk(Wire.bytes("<" + text + ">").slice(1, text.length() + 1)))
            .toList();
    assertThat(encode(Reply.array(views), false)).isEqualTo(Wire.request(strings));
  }

  @Property(seed = "3")
  void anErrorIsOneLineWhateverItsText(@ForAll String text) {
    String line = encode(new Reply.Refusal(text), false);
    assertThat(line).hasSize(text.length() + 3).startsWith("-").endsWith("\r\n");
    assertThat(line.substring(0, line.length() - 2)).doesNotContain("\r", "\n");
  }

  @Example
  void theProtocolsDifferInNilsMapsSetsAndText() {
    Reply reply =
        Reply.map(
            List.of(
                Reply.NIL,
                Reply.Nil.ARRAY,
                Reply.set(List.of(Reply.OK)),
                new Reply.Verbatim(Bytes.utf8("hi"))));
    assertThat(encode(reply, false)).isEqualTo("*4\r\n$-1\r\n*-1\r\n*1\r\n+OK\r\n$2\r\nhi\r\n");
    assertThat(encode(reply, true)).isEqualTo("%2\r\n_\r\n_\r\n~1\r\n+OK\r\n=6\r\ntxt:hi\r\n");
  }

  private static String encode(Reply reply, boolean resp3) {
    ReplyEncoder encoder = new ReplyEncoder(ByteBufAllocator.DEFAULT);
    encoder.add(reply, resp3);
    long size = encoder.size();
    StringBuilder wire = new StringBuilder();
    for (ByteBuf buffer = encoder.poll(); buffer != null; buffer = encoder.poll()) {
      wire.append(buffer.toString(ISO_8859_1));
      buffer.release();
    }
    assertThat(wire.length()).isEqualTo(size);
    assertThat(encoder.size()).isZero();
    return wire.toString();
  }
}
