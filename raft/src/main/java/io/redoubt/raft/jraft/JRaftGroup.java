package io.redoubt.raft.jraft;

import com.alipay.sofa.jraft.Closure;
import com.alipay.sofa.jraft.Iterator;
import com.alipay.sofa.jraft.Status;
import com.alipay.sofa.jraft.core.NodeImpl;
import com.alipay.sofa.jraft.core.StateMachineAdapter;
import com.alipay.sofa.jraft.entity.LeaderChangeContext;
import com.alipay.sofa.jraft.error.RaftError;
import com.alipay.sofa.jraft.error.RaftException;
import com.alipay.sofa.jraft.storage.snapshot.SnapshotReader;
import com.alipay.sofa.jraft.storage.snapshot.SnapshotWriter;
import io.redoubt.raft.GroupSpec;
import io.redoubt.raft.GroupStatus;
import io.redoubt.raft.HostOptions;
import io.redoubt.raft.Proposal;
import io.redoubt.raft.RaftGroup;
import io.redoubt.raft.lease.Reign;
import io.redoubt.raft.log.GroupLog;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;

/** A replica: one JRaft node, and the parts that we put around it. */
final class JRaftGroup<R> implements RaftGroup<R> {
  private final GroupSpec<R> spec;
  private final HostOptions host;
  private final GroupLog log;
  private final Members members;
  private final ScheduledExecutorService timer;
  private final NodeImpl node;
  private final Appender appender;
  private final Leadership leadership;
  private final Intake intake;
  private final Elections elections;
  private final Handovers handovers;
  private final Snapshots snapshots;
  private volatile long appliedIndex;

  JRaftGroup(
      GroupSpec<R> spec,
      HostOptions host,
      GroupLog log,
      Members members,
      ScheduledExecutorService timer) {
    this.spec = spec;
    this.host = host;
    this.log = log;
    this.members = members;
    this.timer = timer;
    node = new NodeImpl(spec.name(), PeerIds.of(members.self()));
    leadership = new Leadership(node, log, timer, spec.onLeaderChange());
    appender = new Appender(node);
    intake = new Intake(node);
    elections = new Elections(node, log, members, timer);
    handovers = new Handovers(node, members);
    snapshots =
        new Snapshots(spec.name(), spec.machine(), node, host.snapshotLogBytes(), this::fault);
  }

  /** Loads the snapshot. Later entries are applied once a leader says that they are committed. */
  void start() throws IOException {
    GroupOptions options =
        new GroupOptions(members, host.snapshots().resolve(spec.name()), log, timer, this::fault);
    options.setFsm(new Events());
    if (!node.init(options)) {
      throw new IOException(
          "the log and the snapshot of group " + spec.name() + " do not fit together");
    }
  }

  NodeImpl node() {
    return node;
  }

  Intake intake() {
    return intake;
  }

  Elections elections() {
    return elections;
  }

  /** Of the last entry with data, or the snapshot. */
  long appliedIndex() {
    return appliedIndex;
  }

  /** Whether another node leads now, or none can. */
  boolean resign() {
    return handovers.resign(appliedIndex);
  }

  void checkLeaderPlacement() {
    handovers.check(appliedIndex);
  }

  @Override
  public long servingTerm() {
    Reign reign = leadership.reign();
    return reign != null && members.majorityAgreesWithClock() ? reign.term() : 0;
  }

  @Override
  public void propose(byte[] entry, Proposal<R> proposal) {
    if (entry.length == 0 || entry.length > MAX_ENTRY_BYTES) {
      throw new IllegalArgumentException("an entry of " + entry.length + " bytes");
    }
    long term = servingTerm();
    if (term == 0) {
      proposal.refused();
      return;
    }
    appender.append(entry, term, new Pending(proposal));
  }

  @Override
  public boolean holdsLease() {
    Reign reign = leadership.reign();
    return host.leaseReads() && reign != null && reign.holdsLease();
  }

  @Override
  public void seekLease() {
    Reign reign = leadership.reign();
    if (host.leaseReads() && reign != null) {
      reign.startRound();
    }
  }

  @Override
  public void confirmLeadership(Consumer<Boolean> callback) {
    Reign reign = leadership.reign();
    if (reign == null) {
      callback.accept(false);
    } else {
      reign.confirm(callback);
    }
  }

  @Override
  public CompletableFuture<?> snapshot() {
    return snapshots.take();
  }

  @Override
  public int replicasThatApplied(long index) {
    return (appliedIndex >= index ? 1 : 0)
        + (int) members.reportedIndexes(spec.name()).filter(applied -> applied >= index).count();
  }

  @Override
  public GroupStatus status() {
    return new GroupStatus(
        PeerIds.nodeOf(node.getLeaderId()),
        servingTerm() != 0,
        log.vote().term(),
        appliedIndex,
        log.firstIndex(),
        snapshots.index(),
        snapshots.savedAtMillis(),
        Math.max(0, members.foremostIndex(spec.name()) - appliedIndex),
        members.unreachable());
  }

  private void fault(Throwable cause) {
    host.onFault().accept(spec.name(), cause);
  }

  /** JRaft runs this only on failure; {@link Events#onApply} reports success. */
  private final class Pending implements Closure {
    private final Proposal<R> proposal;

    Pending(Proposal<R> proposal) {
      this.proposal = proposal;
    }

    @Override
    public void run(Status status) {
      // EPERM also means "stepped down with the entry in the log". Only its text tells which.
      String text = String.valueOf(status.getErrorMsg());
      boolean neverAppended =
          status.getRaftError() == RaftError.EBUSY
              || (status.getRaftError() == RaftError.EPERM
                  && (text.equals("Is not leader.") || text.startsWith("expected_term=")));
      JRaftRuntime.WORKERS.executeElsewhere(neverAppended ? proposal::refused : proposal::lost);
    }
  }

  /** All of these run on the group's apply thread. */
  private final class Events extends StateMachineAdapter {
    @Override
    @SuppressWarnings({"unchecked", "ByteBufferBackingArray"}) // Each entry has an array to itself.
    public void onApply(Iterator entries) {
      for (; entries.hasNext(); entries.next()) {
        byte[] entry = entries.getData().array();
        R result;
        try {
          result = spec.machine().apply(entries.getIndex(), entry);
        } catch (RuntimeException | Error e) {
          fault(e);
          throw e;
        }
        appliedIndex = entries.getIndex();
        if (entries.done() != null) {
          ((Pending) entries.done()).proposal.applied(result);
        }
        snapshots.entryApplied(entry.length);
      }
    }

    @Override
    public void onSnapshotSave(SnapshotWriter writer, Closure done) {
      snapshots.save(writer, done);
    }

    @Override
    public boolean onSnapshotLoad(SnapshotReader reader) {
      boolean loaded = snapshots.load(reader);
      appliedIndex = snapshots.index();
      return loaded;
    }

    @Override
    public void onLeaderStart(long term) {
      leadership.started(term);
    }

    @Override
    public void onLeaderStop(Status status) {
      leadership.stopped();
    }

    @Override
    public void onStartFollowing(LeaderChangeContext context) {
      spec.onLeaderChange().run();
    }

    @Override
    public void onError(RaftException error) {
      fault(new IOException(error.getStatus().getErrorMsg(), error));
    }
  }
}
