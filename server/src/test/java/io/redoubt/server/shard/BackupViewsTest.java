package io.redoubt.server.shard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.redoubt.proto.origin.Request;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.server.keyspace.ExpirySweep;
import io.redoubt.server.machine.BackupCommands;
import io.redoubt.server.machine.LogEntry;
import io.redoubt.server.machine.Step;
import io.redoubt.server.machine.TestLog;
import io.redoubt.server.machine.TestOrigin;
import io.redoubt.server.snapshot.SnapshotStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.rocksdb.RocksDB;

class BackupViewsTest {
  @TempDir Path directory;
  private final TestLog log = new TestLog();
  private final TestOrigin client = new TestOrigin(log);
  private SnapshotStore store;

  @BeforeEach
  void open() {
    RocksDB.loadLibrary();
    store = new SnapshotStore(directory.resolve("working"), TestLog.HASHER);
  }

  @AfterEach
  void close() {
    store.close();
  }

  private Path snapshot(SaveQueue saves) throws IOException {
    Path target = Files.createDirectory(directory.resolve("snapshot"));
    saves.add(log.machine.capture()).writeTo(target);
    return target;
  }

  @Test
  void aViewCountsItsKeysAsTheCapturesEntryLeftThem() throws IOException {
    client.call("SET lasting 1");
    client.call("SET mortal 1 PX 5");
    client.call(BackupCommands.PAUSE + " 7");
    long session = log.open();
    Replica replica =
        new Replica(TestLog.HASHER, store, () -> {}, posted -> {}, id -> {}, (all, term) -> {});
    replica.restore(snapshot(replica.saves));
    BackupViews views = new BackupViews(replica, directory.resolve("backups"));
    Bytes capture = TestLog.pack("1 " + BackupCommands.CAPTURE + " 7");
    List<Step> steps =
        List.of(
            new Step.FromOrigin(new Request.Write(session, 1, 0, capture, false)),
            new Step.Expire(new ExpirySweep().run(log.machine.keyspace(), log.time + 10).keys()));

    replica.apply(log.index + 1, new LogEntry(log.time + 10, log.term, 10, 0, steps).pack());
    views.fix(7);

    BackupView view = views.claim(7).orElseThrow();
    List<Bytes> keys = new ArrayList<>();
    view.forEachKey((database, key, deadline, value) -> keys.add(key));
    assertThat(keys).containsExactly(Bytes.utf8("lasting"));
    assertThat(view.keys()).isEqualTo(1);
  }

  @Test
  void aFailedCheckpointCostsTheNextSnapshotNothing() throws IOException {
    SaveQueue saves = new SaveQueue(store);
    client.call("SET before 1");
    assertThatIOException()
        .isThrownBy(() -> saves.add(log.machine.capture()).writeTo(directory.resolve("gone")));
    client.call("SET after 2");

    assertThat(store.load(snapshot(saves)).keyspace().size()).isEqualTo(2);
  }
}
