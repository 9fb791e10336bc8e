package io.redoubt.raft.jraft;

import static java.util.Objects.requireNonNull;

import com.alipay.sofa.jraft.conf.Configuration;
import com.alipay.sofa.jraft.conf.ConfigurationEntry;
import com.alipay.sofa.jraft.entity.LogEntry;
import com.alipay.sofa.jraft.entity.PeerId;
import com.alipay.sofa.jraft.option.LogStorageOptions;
import com.alipay.sofa.jraft.storage.LogStorage;
import io.redoubt.raft.log.GroupLog;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A group's part of the shared log, as JRaft wants it. Any disk trouble stops the replica. */
final class SharedLogStorage implements LogStorage {
  private final GroupLog log;
  private final Consumer<Throwable> onFault;
  private final TailCache tail = new TailCache();

  SharedLogStorage(GroupLog log, Consumer<Throwable> onFault) {
    this.log = log;
    this.onFault = onFault;
  }

  /** JRaft learns the membership only from what this method tells it. */
  @Override
  public boolean init(LogStorageOptions options) {
    for (long index : log.membershipIndexes()) {
      LogEntry entry = requireNonNull(getEntry(index));
      options
          .getConfigurationManager()
          .add(
              new ConfigurationEntry(
                  entry.getId(),
                  configuration(entry.getPeers(), entry.getLearners()),
                  configuration(entry.getOldPeers(), entry.getOldLearners())));
    }
    LogEntry last = getEntry(log.lastIndex());
    if (last != null) {
      tail.add(last);
    }
    return true;
  }

  private static Configuration configuration(
      @Nullable List<PeerId> voters, @Nullable List<PeerId> learners) {
    return voters == null ? new Configuration() : new Configuration(voters, learners);
  }

  @Override
  public long getFirstLogIndex() {
    return log.firstIndex();
  }

  @Override
  public long getLastLogIndex() {
    return log.lastIndex();
  }

  @Override
  public @Nullable LogEntry getEntry(long index) {
    LogEntry cached = tail.get(index);
    if (cached != null) {
      return cached;
    }
    try {
      byte[] bytes = log.read(index);
      return bytes == null ? null : EntryFormat.decode(index, bytes);
    } catch (IOException | UncheckedIOException e) {
      onFault.accept(e);
      return null;
    }
  }

  @Override
  @SuppressWarnings("deprecation") // JRaft never calls it.
  public long getTerm(long index) {
    LogEntry entry = getEntry(index);
    return entry == null ? 0 : entry.getId().getTerm();
  }

  @Override
  public boolean appendEntry(LogEntry entry) {
    return appendEntries(List.of(entry)) == 1;
  }

  @Override
  public int appendEntries(List<LogEntry> entries) {
    List<GroupLog.Entry> encoded = new ArrayList<>(entries.size());
    for (LogEntry entry : entries) {
      encoded.add(
          new GroupLog.Entry(
              entry.getId().getIndex(),
              EntryFormat.encode(entry),
              EntryFormat.isMembership(entry)));
    }
    if (entries.isEmpty() || !attempt(() -> log.append(encoded))) {
      return 0;
    }
    entries.forEach(tail::add);
    return entries.size();
  }

  @Override
  public boolean truncatePrefix(long firstIndexKept) {
    return attempt(() -> log.dropBefore(firstIndexKept));
  }

  @Override
  public boolean truncateSuffix(long lastIndexKept) {
    tail.clear();
    return attempt(() -> log.dropAfter(lastIndexKept));
  }

  @Override
  public boolean reset(long nextLogIndex) {
    tail.clear();
    return attempt(() -> log.reset(nextLogIndex));
  }

  private boolean attempt(Runnable change) {
    try {
      change.run();
      return true;
    } catch (UncheckedIOException e) {
      onFault.accept(e);
      return false;
    }
  }

  /** The store is shared, and its owner closes it. */
  @Override
  public void shutdown() {}
}
