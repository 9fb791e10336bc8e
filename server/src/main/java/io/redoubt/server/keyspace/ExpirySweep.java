package io.redoubt.server.keyspace;

import io.redoubt.proto.wire.Invocation;
import java.util.ArrayList;
import java.util.List;

/**
 * The leader's search for expired keys that nobody reads. It changes nothing that is replicated:
 * the leader logs the keys it finds, and every replica removes them then.
 *
 * <p>Tables and pages know a bound on their earliest deadline, so only those with work are read.
 * Each pass has a budget, and the next goes on where it stopped.
 */
public final class ExpirySweep {
  private static final int MAX_VISITS = 20_000;
  private static final int MAX_KEYS = 2_000;
  private static final int PLACES = Invocation.DATABASES * Positions.TABLES;

  private int place;

  /** The keys that one pass found, and whether it ran out of budget. */
  public static final class Pass {
    private final List<KeyPlace> keys = new ArrayList<>();
    private int visits;

    public List<KeyPlace> keys() {
      return keys;
    }

    public boolean isCutShort() {
      return visits >= MAX_VISITS || keys.size() >= MAX_KEYS;
    }
  }

  public Pass run(Keyspace keyspace, long now) {
    Pass pass = new Pass();
    for (int seen = 0; seen < PLACES && !pass.isCutShort(); ) {
      int database = place / Positions.TABLES;
      ItemStore store = keyspace.database(database).store;
      KeyTable table = store.table(place % Positions.TABLES);
      if (table != null && table.earliestDeadline < now) {
        sweep(table, now, pass);
      }
      int step = store.expiring() == 0 ? Positions.TABLES - place % Positions.TABLES : 1;
      place = (place + step) % PLACES;
      seen += step;
    }
    return pass;
  }

  private void sweep(KeyTable table, long now, Pass pass) {
    long earliest = Database.NO_DEADLINE;
    for (int hash = 0; hash < KeyTable.END; hash = table.nextPageStart(hash)) {
      Page page = table.pageOf(hash);
      if (page.earliestDeadline < now && !pass.isCutShort()) {
        sweep(page, now, pass);
      }
      earliest = Math.min(earliest, page.earliestDeadline);
    }
    table.earliestDeadline = earliest;
  }

  private void sweep(Page page, long now, Pass pass) {
    // Expired keys count toward the bound, since the entry that removes them may be lost.
    page.earliestDeadline = Database.NO_DEADLINE;
    for (int i = 0; i < page.size(); i++) {
      long deadline = Items.deadline(page.itemAt(i));
      page.earliestDeadline = Math.min(page.earliestDeadline, deadline);
      if (deadline < now) {
        long position = Positions.at(place % Positions.TABLES, page.hashAt(i));
        pass.keys.add(new KeyPlace(place / Positions.TABLES, position));
      }
    }
    pass.visits += page.size();
  }
}
