package io.redoubt.raft.jraft;

import com.alipay.sofa.jraft.Status;
import com.alipay.sofa.jraft.core.NodeImpl;
import com.alipay.sofa.jraft.rpc.RpcRequests;
import com.alipay.sofa.jraft.rpc.RpcResponseClosureAdapter;
import io.redoubt.raft.Threads;
import io.redoubt.raft.lease.Reign;
import io.redoubt.raft.log.GroupLog;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns JRaft's leader events into {@link Reign}s, and runs their quorum rounds. */
final class Leadership {
  private static final Logger LOG = LoggerFactory.getLogger(Leadership.class);
  private static final long ROUND_RETRY_MILLIS = 5;

  private final NodeImpl node;
  private final GroupLog log;
  private final ScheduledExecutorService timer;
  private final Runnable onChange;
  private volatile @Nullable Reign reign;
  private long events;

  Leadership(NodeImpl node, GroupLog log, ScheduledExecutorService timer, Runnable onChange) {
    this.node = node;
    this.log = log;
    this.timer = timer;
    this.onChange = onChange;
  }

  /** Null unless this node leads and its predecessor's lease is over. */
  @Nullable Reign reign() {
    return reign;
  }

  /** The node leads, and has applied every entry of earlier terms. */
  synchronized void started(long term) {
    long event = ++events;
    Threads.after(Reign.HANDOVER_MILLIS, timer, () -> begin(event, term));
  }

  private void begin(long event, long term) {
    synchronized (this) {
      if (event != events) {
        return;
      }
      reign =
          new Reign(
              term,
              onConfirmed -> JRaftRuntime.WORKERS.execute(() -> round(event, term, onConfirmed)),
              Reign.Clocks.SYSTEM);
    }
    LOG.info("Leading group {} in term {}", node.getGroupId(), term);
    onChange.run();
  }

  void stopped() {
    Reign ended;
    synchronized (this) {
      events++;
      ended = reign;
      reign = null;
    }
    if (ended != null) {
      ended.end();
      onChange.run();
    }
  }

  private synchronized boolean isLatest(long event) {
    return event == events;
  }

  /**
   * JRaft's read index, without its queue or its wait for the apply thread: a leader acknowledges
   * only what it has applied, so its state machine is never behind what any client has seen.
   */
  private void round(long event, long term, Runnable onConfirmed) {
    RpcRequests.ReadIndexRequest request =
        RpcRequests.ReadIndexRequest.newBuilder()
            .setGroupId(node.getGroupId())
            .setServerId(node.getServerId().toString())
            .build();
    // JRaft counts the leader's own vote even after it has left the group.
    boolean voter = node.getCurrentConf().contains(node.getServerId());
    node.handleReadIndexRequest(
        request,
        new RpcResponseClosureAdapter<>() {
          @Override
          public void run(Status status) {
            // In a later term, this node may lead again without having caught up yet.
            if (status.isOk() && getResponse().getSuccess() && voter && log.vote().term() == term) {
              JRaftRuntime.WORKERS.execute(onConfirmed);
            } else if (isLatest(event)) {
              Threads.after(ROUND_RETRY_MILLIS, timer, () -> round(event, term, onConfirmed));
            }
          }
        });
  }
}
