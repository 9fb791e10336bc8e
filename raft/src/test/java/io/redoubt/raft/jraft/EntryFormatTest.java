package io.redoubt.raft.jraft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.alipay.sofa.jraft.entity.EnumOutter.EntryType;
import com.alipay.sofa.jraft.entity.LogEntry;
import com.alipay.sofa.jraft.entity.LogId;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class EntryFormatTest {
  @Property(seed = "1", tries = 200)
  void dataSurvivesAndAnyFlippedBitIsCaught(@ForAll byte[] data, @ForAll int bit)
      throws IOException {
    LogEntry entry = new LogEntry(EntryType.ENTRY_TYPE_DATA);
    entry.setId(new LogId(41, 3));
    entry.setData(ByteBuffer.wrap(data));
    byte[] stored = EntryFormat.encode(entry);

    assertThat(EntryFormat.decode(41, stored)).isEqualTo(entry);
    assertThatThrownBy(() -> EntryFormat.decode(42, stored)).hasMessageContaining("out of place");
    stored[Math.floorMod(bit >> 3, stored.length)] ^= (byte) (1 << (bit & 7));
    assertThatThrownBy(() -> EntryFormat.decode(41, stored)).hasMessageContaining("checksum");
  }

  @Test
  void membershipSurvives() throws IOException {
    LogEntry entry = new LogEntry(EntryType.ENTRY_TYPE_CONFIGURATION);
    entry.setId(new LogId(5, 2));
    entry.setPeers(List.of(PeerIds.of("n1"), PeerIds.of("eu-west_2")));
    entry.setOldPeers(List.of(PeerIds.of("n1")));

    assertThat(EntryFormat.decode(5, EntryFormat.encode(entry))).isEqualTo(entry);
  }
}
