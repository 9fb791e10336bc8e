package io.redoubt.server.machine;

import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Packer;
import io.redoubt.proto.wire.Unpacker;
import io.redoubt.server.lock.SteadyClock;
import io.redoubt.server.lock.WritePause;
import java.util.List;
import org.junit.jupiter.api.Test;

class BackupCommandsTest {
  private final SteadyClock clock = new SteadyClock();
  private final WritePause pause = new WritePause(clock);

  private void entryAt(long millis) {
    clock.advance(1, millis);
    pause.beginEntry();
  }

  @Test
  void aPauseLastsToTheEndOfTheEntryThatCapturesIt() {
    entryAt(0);
    pause.start(7);
    entryAt(5);
    assertThat(pause.capture(8)).isFalse();
    assertThat(pause.capture(7)).isTrue();
    assertThat(pause.isInForce()).isTrue();
    assertThat(pause.captured()).containsExactly(7L);
    entryAt(6);
    assertThat(pause.isInForce()).isFalse();
    assertThat(pause.captured()).isEmpty();
  }

  @Test
  void aPauseSurvivesASnapshotAndEndsByItself() {
    entryAt(0);
    WritePause original = new WritePause(clock);
    original.start(7);
    Packer saved = new Packer(32);
    original.packInto(saved);
    pause.restore(new Unpacker(saved.toBytes()));
    entryAt(999);
    assertThat(pause.isInForce()).isTrue();
    entryAt(1000);
    assertThat(pause.isInForce()).isFalse();
    assertThat(pause.capture(7)).isFalse();
  }

  @Test
  void onlyWhatCanChangeABackupWaits() {
    assertThat(List.of("SET", "EVAL", "FLUSHALL", "LOCK.EXEC", "LPOP"))
        .allMatch(name -> BackupCommands.waitsOutPause(Args.ofText(name)));
    assertThat(List.of("GET", "LOCK.RENEW", "LOCK.RELEASE", BackupCommands.CAPTURE, "NONSENSE"))
        .noneMatch(name -> BackupCommands.waitsOutPause(Args.ofText(name)));
  }
}
