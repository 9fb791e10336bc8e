package io.redoubt.server.lock;

import io.redoubt.proto.wire.Packer;
import io.redoubt.proto.wire.Unpacker;

/**
 * The time by which leases run, in milliseconds. Each entry carries its leader's monotonic time,
 * and this clock adds up how far that moved within each term. So no wall clock affects it, it never
 * runs faster than a leader's own clock, and it stands still between leaders.
 */
public final class SteadyClock {
  private long now;
  private long term;
  private long termStart;

  /** This clock's time less the present leader's. */
  private long offset;

  /** Takes the stamps of the next entry, and tells whether that is the first of its term. */
  public boolean advance(long entryTerm, long leaderMillis) {
    boolean newTerm = entryTerm != term;
    if (newTerm) {
      term = entryTerm;
      termStart = now;
      offset = now - leaderMillis;
    }
    now = Math.max(now, leaderMillis + offset);
    return newTerm;
  }

  public long now() {
    return now;
  }

  /** That of the last entry. */
  public long term() {
    return term;
  }

  long termStart() {
    return termStart;
  }

  /** What the monotonic clock of {@link #term}'s leader shows at a time of this clock. */
  public long onLeader(long time) {
    return time - offset;
  }

  public void packInto(Packer out) {
    out.varint(now).varint(term).varint(termStart).zigzag(offset);
  }

  public void restore(Unpacker in) {
    now = in.varint();
    term = in.varint();
    termStart = in.varint();
    offset = in.zigzag();
  }
}
