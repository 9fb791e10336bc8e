package io.redoubt.raft.jraft;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.alipay.sofa.jraft.entity.EnumOutter.EntryType;
import com.alipay.sofa.jraft.entity.LogEntry;
import com.alipay.sofa.jraft.entity.LogId;
import com.alipay.sofa.jraft.entity.PeerId;
import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * An entry on disk.
 *
 * <pre>CRC32C of the rest (4) | version (1) | type (1) | index (8) | term (8) | body</pre>
 *
 * <p>The body of a membership entry is four lines of comma-separated node ids: the voters, the
 * learners, and the old voters and learners.
 */
final class EntryFormat {
  private static final byte VERSION = 1;
  private static final int HEADER_BYTES = Integer.BYTES + 2 + 2 * Long.BYTES;

  private EntryFormat() {}

  static boolean isMembership(LogEntry entry) {
    return entry.getType() == EntryType.ENTRY_TYPE_CONFIGURATION;
  }

  static byte[] encode(LogEntry entry) {
    ByteBuffer body = isMembership(entry) ? membership(entry) : entry.getData().duplicate();
    byte[] bytes = new byte[HEADER_BYTES + body.remaining()];
    ByteBuffer out =
        ByteBuffer.wrap(bytes).putInt(0).put(VERSION).put((byte) entry.getType().getNumber());
    out.putLong(entry.getId().getIndex()).putLong(entry.getId().getTerm()).put(body);
    out.putInt(0, checksum(bytes));
    return bytes;
  }

  static LogEntry decode(long index, byte[] bytes) throws IOException {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    if (bytes.length < HEADER_BYTES || in.getInt() != checksum(bytes)) {
      throw new IOException("log entry " + index + " fails its checksum");
    }
    if (in.get() != VERSION) {
      throw new IOException("log entry " + index + " was written by a newer Redoubt");
    }
    LogEntry entry = new LogEntry(EntryType.forNumber(in.get()));
    entry.setId(new LogId(in.getLong(), in.getLong()));
    if (entry.getId().getIndex() != index) {
      throw new IOException("log entry " + index + " is out of place");
    }
    if (isMembership(entry)) {
      List<String> lines = Splitter.on('\n').splitToList(UTF_8.decode(in));
      entry.setPeers(peers(lines.get(0)));
      entry.setLearners(peers(lines.get(1)));
      entry.setOldPeers(peers(lines.get(2)));
      entry.setOldLearners(peers(lines.get(3)));
    } else {
      entry.setData(ByteBuffer.wrap(Arrays.copyOfRange(bytes, HEADER_BYTES, bytes.length)));
    }
    return entry;
  }

  private static ByteBuffer membership(LogEntry entry) {
    return UTF_8.encode(
        String.join(
            "\n",
            line(entry.getPeers()),
            line(entry.getLearners()),
            line(entry.getOldPeers()),
            line(entry.getOldLearners())));
  }

  private static String line(@Nullable List<PeerId> peers) {
    return peers == null
        ? ""
        : peers.stream()
            .map(peer -> PeerIds.nodeOf(peer.getEndpoint()))
            .collect(Collectors.joining(","));
  }

  /** JRaft tells an absent list from an empty one. */
  private static @Nullable List<PeerId> peers(String line) {
    return line.isEmpty() ? null : Splitter.on(',').splitToStream(line).map(PeerIds::of).toList();
  }

  private static int checksum(byte[] bytes) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, Integer.BYTES, bytes.length - Integer.BYTES);
    return (int) crc.getValue();
  }
}
