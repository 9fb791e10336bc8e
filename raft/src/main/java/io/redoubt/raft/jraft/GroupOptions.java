package io.redoubt.raft.jraft;

import com.alipay.sofa.jraft.conf.Configuration;
import com.alipay.sofa.jraft.core.DefaultJRaftServiceFactory;
import com.alipay.sofa.jraft.option.NodeOptions;
import com.alipay.sofa.jraft.option.RaftOptions;
import com.alipay.sofa.jraft.storage.LogStorage;
import com.alipay.sofa.jraft.storage.RaftMetaStorage;
import io.redoubt.raft.log.GroupLog;
import java.nio.file.Path;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * How we set up a JRaft node. It also carries the members and a timer to {@link
 * TransportRpcClient}.
 */
final class GroupOptions extends NodeOptions {
  /** A silent leader is replaced after one to two and a half of these. */
  private static final int ELECTION_TIMEOUT_MILLIS = 500;

  final Members members;
  final ScheduledExecutorService timer;

  GroupOptions(
      Members members,
      Path snapshots,
      GroupLog log,
      ScheduledExecutorService timer,
      Consumer<Throwable> onFault) {
    this.members = members;
    this.timer = timer;
    setInitialConf(new Configuration(members.ids().stream().map(PeerIds::of).toList()));
    setElectionTimeoutMs(ELECTION_TIMEOUT_MILLIS);
    setSnapshotUri(snapshots.toString());
    // Snapshots follow the size of the log, not a timer.
    setSnapshotIntervalSecs(0);
    setDisableCli(true);
    setSharedElectionTimer(true);
    setSharedVoteTimer(true);
    setSharedStepDownTimer(true);
    setSharedSnapshotTimer(true);
    setSharedTimerPool(true);
    setRpcProcessorThreadPoolSize(6);
    setAppendEntriesExecutors(JRaftRuntime.onCallersThread());
    setRaftOptions(raftOptions());
    setServiceFactory(
        new DefaultJRaftServiceFactory() {
          @Override
          public LogStorage createLogStorage(@Nullable String uri, RaftOptions options) {
            return new SharedLogStorage(log, onFault);
          }

          @Override
          public RaftMetaStorage createRaftMetaStorage(@Nullable String uri, RaftOptions options) {
            return new SyncedVotes(log, onFault);
          }
        });
  }

  private static RaftOptions raftOptions() {
    RaftOptions options = new RaftOptions();
    // Syncs the file that lists a snapshot's files.
    options.setSyncMeta(true);
    options.setMaxElectionDelayMs(ELECTION_TIMEOUT_MILLIS / 2);
    options.setElectionHeartbeatFactor(5);
    options.setDisruptorBufferSize(4096);
    // These bound what a slow follower can make its leader hold. Intake bounds the follower.
    options.setMaxReplicatorInflightMsgs(16);
    options.setMaxBodySize(512 << 10);
    options.setMaxByteCountPerRpc(JRaftRuntime.SNAPSHOT_CHUNK_BYTES);
    return options;
  }
}
