package io.redoubt.it.lock;

import static java.util.Comparator.comparingLong;

import io.redoubt.it.lock.Hold.Write;
import java.util.ArrayList;
import java.util.List;

/** Finds broken promises in the complete history of one exclusive lock. */
final class LockChecker {
  enum Kind {
    /** {@code isHeld()} was true for two holds at one moment. */
    TWO_HOLDERS,
    /** A token was given twice, or a hold that certainly came later has a lower one. */
    TOKEN_DID_NOT_RISE,
    /** An acknowledged increment of the counter was overwritten, or is gone. */
    LOST_UPDATE,
    /** The counter is higher than the writes that may have been applied can explain. */
    PHANTOM_UPDATE
  }

  record Violation(Kind kind, List<Hold> evidence) {}

  private final List<Hold> byToken;
  private final List<Violation> found = new ArrayList<>();

  private LockChecker(List<Hold> history) {
    byToken = history.stream().sorted(comparingLong(Hold::token)).toList();
  }

  /** The counter began at 0, and {@code counter} was read after the last hold. */
  static List<Violation> check(List<Hold> history, long counter) {
    LockChecker checker = new LockChecker(history);
    checker.checkExclusion();
    checker.checkTokens();
    checker.checkUpdates(counter);
    return checker.found;
  }

  private void checkExclusion() {
    Hold longest = null;
    for (Hold hold :
        byToken.stream().filter(Hold::wasValid).sorted(comparingLong(Hold::from)).toList()) {
      if (longest != null && hold.from() < longest.until()) {
        report(Kind.TWO_HOLDERS, longest, hold);
      }
      if (longest == null || hold.until() > longest.until()) {
        longest = hold;
      }
    }
  }

  /** Walks down the tokens, and keeps the higher hold that was granted first. */
  private void checkTokens() {
    Hold earliest = null;
    for (int i = byToken.size() - 1; i >= 0; i--) {
      Hold hold = byToken.get(i);
      if (i > 0 && byToken.get(i - 1).token() == hold.token()) {
        report(Kind.TOKEN_DID_NOT_RISE, byToken.get(i - 1), hold);
      }
      // A handle that arrives dead may have been granted at any time since it was asked for.
      long stillCurrent = hold.wasValid() ? hold.from() : hold.asked();
      if (earliest != null && earliest.from() < stillCurrent) {
        report(Kind.TOKEN_DID_NOT_RISE, earliest, hold);
      }
      if (earliest == null || hold.from() < earliest.from()) {
        earliest = hold;
      }
    }
  }

  /** Each acknowledged write must have read all those with lower tokens. */
  private void checkUpdates(long counter) {
    List<Hold> written = with(Write.ACKNOWLEDGED);
    for (int i = 0; i < written.size(); i++) {
      Hold hold = written.get(i);
      if (i > 0 && hold.wrote() <= written.get(i - 1).wrote()) {
        report(Kind.LOST_UPDATE, written.get(i - 1), hold);
      } else if (hold.wrote() > counter) {
        report(Kind.LOST_UPDATE, hold);
      }
    }
    if (counter > written.size() + with(Write.UNKNOWN).size()) {
      found.add(new Violation(Kind.PHANTOM_UPDATE, with(Write.REFUSED)));
    }
  }

  private List<Hold> with(Write outcome) {
    return byToken.stream().filter(hold -> hold.write() == outcome).toList();
  }

  private void report(Kind kind, Hold... evidence) {
    found.add(new Violation(kind, List.of(evidence)));
  }
}
