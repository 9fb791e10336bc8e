package io.redoubt.it.lock;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.redoubt.it.lock.LockChecker.Kind;
import io.redoubt.it.lock.LockChecker.Violation;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LockCheckerTest {
  /** A hold is: token, asked, from, until, the value written, and what came of the write. */
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          in turn                  | 1 0 1 5 1 ACKNOWLEDGED; 2 0 6 9 2 ACKNOWLEDGED | 2 |
          a frozen holder, fenced  | 1 0 1 2 1 REFUSED; 2 0 6 9 1 ACKNOWLEDGED      | 1 |
          a grant that came dead   | 1 0 7 -1 0 NOT_APPLIED; 2 0 6 9 1 ACKNOWLEDGED | 1 |
          unknown, and applied     | 1 0 1 5 1 UNKNOWN; 2 0 6 9 2 ACKNOWLEDGED      | 2 |
          unknown, and not applied | 1 0 1 5 1 UNKNOWN; 2 0 6 9 1 ACKNOWLEDGED      | 1 |
          an overlap               | 1 0 1 7 1 REFUSED; 2 0 6 9 1 ACKNOWLEDGED      | 1 | TWO_HOLDERS
          one within another       | 1 0 1 9 1 REFUSED; 2 0 3 -1 1 REFUSED; 3 0 5 6 1 REFUSED | 0 | TWO_HOLDERS
          a token given twice      | 1 0 1 5 1 REFUSED; 1 0 6 9 1 ACKNOWLEDGED      | 1 | TOKEN_DID_NOT_RISE
          a token that falls       | 2 0 1 5 1 REFUSED; 1 0 6 9 1 ACKNOWLEDGED      | 1 | TOKEN_DID_NOT_RISE
          the same, and came dead  | 2 0 1 5 1 ACKNOWLEDGED; 1 6 7 -1 2 REFUSED     | 1 | TOKEN_DID_NOT_RISE
          a frozen holder writes   | 1 0 1 2 1 ACKNOWLEDGED; 2 0 6 9 1 ACKNOWLEDGED | 1 | LOST_UPDATE
          the last write is gone   | 1 0 1 5 1 ACKNOWLEDGED; 2 0 6 9 2 ACKNOWLEDGED | 1 | LOST_UPDATE
          refused, yet applied     | 1 0 1 5 1 REFUSED; 2 0 6 9 2 ACKNOWLEDGED      | 2 | PHANTOM_UPDATE
          """)
  void findsWhatWasPlantedAndNothingElse(String story, String holds, long counter, Kind planted) {
    List<Hold> history =
        Splitter.on("; ")
            .splitToStream(holds)
            .flatMap(hold -> Hold.parseAll("hold client lock " + hold + "\n").stream())
            .toList();
    assertThat(history).hasSizeGreaterThan(1);
    assertThat(LockChecker.check(history, counter))
        .extracting(Violation::kind)
        .isEqualTo(planted == null ? List.of() : List.of(planted));
  }

  @Test
  void onlyWholeLinesOfHoldsAreRead() {
    Hold hold = new Hold("c1", "lock", 7, 1, 2, 3, 4, Hold.Write.UNKNOWN);
    assertThat(Hold.parseAll("a warning\n" + hold.toLine() + "\nhold c1 lo")).containsExactly(hold);
  }
}
