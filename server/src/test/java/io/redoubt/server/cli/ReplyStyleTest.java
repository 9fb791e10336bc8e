package io.redoubt.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.proto.wire.Results;
import io.redoubt.server.resp.InlineCommand;
import io.redoubt.server.resp.ProtocolException;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class ReplyStyleTest {
  @Property(tries = 200, seed = "1")
  void aPrintedStringIsPlainAndCanBeTypedBackIn(@ForAll byte[] value) throws ProtocolException {
    String printed = ReplyStyle.quoted(ByteString.copyFrom(value));
    assertThat(printed).matches("[ -~]*");
    assertThat(InlineCommand.split(Bytes.utf8(printed))).containsExactly(Bytes.wrap(value));
  }

  @Example
  void nestedItemsLineUpAndErrorsCannotSteerTheTerminal() {
    Reply reply =
        Reply.array(
            Reply.array(Reply.ONE, Reply.NIL), Reply.EMPTY_ARRAY, new Reply.Refusal("ERR \33[2J"));
    assertThat(ReplyStyle.formatted(Results.toResult(reply)).lines())
        .containsExactly(
            "1) 1) (integer) 1", "   2) (nil)", "2) (empty array)", "3) (error) ERR \\u001b[2J");
  }
}
