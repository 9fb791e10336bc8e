package io.redoubt.server.keyspace;

import io.redoubt.proto.wire.Invocation;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The leader's choice of keys to evict. It changes nothing that is replicated: the leader logs the
 * keys it picks.
 *
 * <p>It walks round all keys, in their hashed order, and picks the best of each few that it passes.
 * Each pass has a budget, and the next goes on where it stopped.
 */
public final class VictimSweep {
  private static final int SAMPLE = 16;
  private static final int MAX_VISITS = 20_000;

  private int database;
  private long position;

  // The sample so far, which may span passes when few keys can be evicted.
  private @Nullable KeyPlace best;
  private long bestScore;
  private long bestBytes;
  private int sampled;
  private long walked;

  private int visitsLeft;
  private long bytesLeft;

  /** Keys that would free about this much; fewer, or none, if the budget runs out first. */
  public List<KeyPlace> pick(Keyspace keyspace, EvictionPolicy policy, long bytes) {
    List<KeyPlace> victims = new ArrayList<>();
    long keys = keyspace.size();
    // No key is passed twice in one call, so none is picked twice.
    visitsLeft = (int) Math.min(MAX_VISITS, keys);
    bytesLeft = bytes;
    while (visitsLeft > 0 && bytesLeft > 0) {
      long from = position;
      position = 0;
      keyspace
          .database(database)
          .store
          .walk(
              from,
              (at, item) -> {
                if (visitsLeft == 0 || bytesLeft <= 0) {
                  position = at;
                  return false;
                }
                visitsLeft--;
                consider(keyspace.accesses(), policy, at, item);
                // Where candidates are rare, a smaller sample has to do.
                if (sampled == SAMPLE || ++walked >= Math.min(keys, MAX_VISITS)) {
                  endSample(victims);
                }
                return true;
              });
      if (position == 0) {
        database = (database + 1) % Invocation.DATABASES;
      }
    }
    return victims;
  }

  private void consider(Accesses accesses, EvictionPolicy policy, long at, Object item) {
    if (!policy.allows(Items.deadline(item))) {
      return;
    }
    long score =
        switch (policy) {
          case ALLKEYS_LRU, VOLATILE_LRU -> accesses.idleMillis(item);
          // The rarest first, and of those the longest unused.
          case ALLKEYS_LFU, VOLATILE_LFU ->
              accesses.idleMillis(item) - ((long) accesses.frequency(item) << 40);
          case VOLATILE_TTL -> -Items.deadline(item);
          default -> accesses.nextNoise();
        };
    if (sampled++ == 0 || score > bestScore) {
      best = new KeyPlace(database, at);
      bestScore = score;
      bestBytes = Items.footprint(item);
    }
  }

  private void endSample(List<KeyPlace> victims) {
    if (best != null) {
      victims.add(best);
      bytesLeft -= bestBytes;
    }
    best = null;
    sampled = 0;
    walked = 0;
  }
}
