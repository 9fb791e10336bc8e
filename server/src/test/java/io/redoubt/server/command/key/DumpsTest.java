package io.redoubt.server.command.key;

import static io.redoubt.server.command.TestGroups.bytes;
import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Packer;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Limits;
import io.redoubt.server.command.TestGroups;
import java.util.zip.CRC32C;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DumpsTest {
  private static final Reply BAD_FORMAT = new Reply.Refusal("ERR Bad data format");
  private static final int CHUNKED_STRING = 4;

  @Property(seed = "1", tries = 200)
  void aValueSurvivesADump(@ForAll byte[] data, @ForAll @IntRange(max = 70_000) int offset) {
    TestGroups store = new TestGroups(1);
    store.call("SET k", Bytes.wrap(data));
    store.keyspace(0).takeChanges();
    store.call("SETRANGE k " + offset, Bytes.wrap(data));
    store.keyspace(0).takeChanges();
    store.call("PEXPIRE k 5");

    assertThat(store.call("RESTORE copy 0", bytes(store.call("DUMP k")))).isEqualTo(Reply.OK);
    assertThat(store.call("GET copy")).isEqualTo(store.call("GET k"));
  }

  @Test
  void anyFlippedBitIsCaught() {
    TestGroups store = new TestGroups(1);
    store.call("SET k value");
    Bytes payload = bytes(store.call("DUMP k"));
    for (int bit = 0; bit < payload.length() * Byte.SIZE; bit++) {
      byte[] damaged = payload.toArray();
      damaged[bit / Byte.SIZE] ^= (byte) (1 << (bit % Byte.SIZE));
      assertThat(store.call("RESTORE copy 0", Bytes.wrap(damaged)))
          .isEqualTo(new Reply.Refusal("ERR DUMP payload version or checksum are wrong"));
    }
  }

  @ParameterizedTest(name = "length {0}, chunk {1} of {2} bytes")
  @CsvSource({
    "-1, 0, 0",
    "2147483647, 0, 0",
    "100, -1, 1",
    "100, 1, 1",
    "100, 0, 101",
    "100, 1125899906842624, 1",
    "50000, 0, 16385"
  })
  void chunksOutsideTheStringAreRefused(long length, long number, int size) {
    assertThat(new TestGroups(1).call("RESTORE k 0", chunked(length, number, size)))
        .isEqualTo(BAD_FORMAT);
  }

  @Test
  void aShortPayloadCannotPassTheLimits() {
    TestGroups store = new TestGroups(1, new Limits(0, 100_000, 100_000, 1_000_000));
    assertThat(store.call("RESTORE k 0", chunked(90_000, 0, 1))).isEqualTo(Reply.OK);
    assertThat(store.call("RESTORE j 0", chunked(90_000, 0, 1)))
        .isEqualTo(CommandException.outOfMemory().reply());
    assertThat(store.call("RESTORE j 0", chunked(1_000_001, 0, 1)).toString())
        .contains("proto-max-bulk-len");
  }

  @Property(seed = "1", tries = 3000)
  void aForgedPayloadGivesAnErrorOrASoundValue(
      @ForAll @IntRange(max = 5) int tag,
      @ForAll @Size(max = 4) byte[] head,
      @ForAll @Size(max = 4) byte[] rest) {
    TestGroups store = new TestGroups(1);
    Bytes payload = forge(new Packer(0).octet(tag).raw(Bytes.wrap(head)), Bytes.wrap(rest));
    if (store.call("RESTORE k 0", payload).equals(Reply.OK)) {
      store.call("APPEND k x");
      assertThat(store.call("GETRANGE k -1 -1")).isEqualTo(Reply.text("x"));
    } else {
      assertThat(store.call("EXISTS k")).isEqualTo(Reply.ZERO);
    }
  }

  private static Bytes chunked(long length, long number, int size) {
    Packer chunk = new Packer(0).varint(number).sized(Bytes.wrap(new byte[size]));
    return forge(new Packer(0).octet(CHUNKED_STRING).varint(length), chunk.toBytes());
  }

  private static Bytes forge(Packer head, Bytes chunks) {
    Packer payload = new Packer(0).octet(0x81).sized(head.toBytes()).raw(chunks);
    CRC32C checksum = new CRC32C();
    checksum.update(payload.toArray());
    return payload.fixed64(checksum.getValue()).toBytes();
  }
}
