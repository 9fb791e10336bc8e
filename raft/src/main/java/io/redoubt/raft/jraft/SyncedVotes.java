package io.redoubt.raft.jraft;

import com.alipay.sofa.jraft.entity.PeerId;
import com.alipay.sofa.jraft.option.RaftMetaStorageOptions;
import com.alipay.sofa.jraft.storage.RaftMetaStorage;
import io.redoubt.raft.log.GroupLog;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.function.Consumer;

/** A group's term and vote in the shared log. JRaft's own file is not synced by default. */
final class SyncedVotes implements RaftMetaStorage {
  private final GroupLog log;
  private final Consumer<Throwable> onFault;

  SyncedVotes(GroupLog log, Consumer<Throwable> onFault) {
    this.log = log;
    this.onFault = onFault;
  }

  @Override
  public long getTerm() {
    return log.vote().term();
  }

  @Override
  public PeerId getVotedFor() {
    String candidate = log.vote().candidate();
    return candidate.isEmpty() ? PeerId.emptyPeer() : PeerIds.of(candidate);
  }

  @Override
  public boolean setTerm(long term) {
    return setTermAndVotedFor(term, getVotedFor());
  }

  @Override
  public boolean setVotedFor(PeerId candidate) {
    return setTermAndVotedFor(getTerm(), candidate);
  }

  @Override
  public boolean setTermAndVotedFor(long term, PeerId candidate) {
    try {
      log.save(new GroupLog.Vote(term, Objects.requireNonNullElse(PeerIds.nodeOf(candidate), "")));
      return true;
    } catch (UncheckedIOException e) {
      // JRaft only logs some of these failures, and carries on in a term it may forget.
      onFault.accept(e);
      return false;
    }
  }

  @Override
  public boolean init(RaftMetaStorageOptions options) {
    return true;
  }

  @Override
  public void shutdown() {}
}
