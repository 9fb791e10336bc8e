package io.redoubt.server.resp;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class BufferBudgetTest {
  private static final long MB = 1 << 20;

  private final BufferBudget budget = new BufferBudget(10 * MB);
  private final List<String> revoked = new ArrayList<>();

  @Test
  void aRequestDisplacesOnlyALargerHolder() {
    account("hog").take(7 * MB);
    account("modest").take(2 * MB);
    assertThat(account("greedy").tryTake(2 * MB, 8 * MB)).isFalse();
    assertThat(revoked).isEmpty();
    assertThat(account("small").tryTake(2 * MB, 2 * MB)).isTrue();
    assertThat(revoked).containsExactly("hog");
  }

  @Test
  void anOverdraftCostsTheLargestHolderWhoeverAsksNext() {
    BufferBudget.Account hog = account("hog");
    hog.take(11 * MB);
    assertThat(revoked).isEmpty();
    account("modest").take(MB);
    assertThat(revoked).containsExactly("hog");
    assertThat(budget.reservedBytes()).isLessThanOrEqualTo(MB);
    assertThat(budget.isSettling()).isTrue();
    hog.close();
    assertThat(budget.isSettling()).isFalse();
  }

  @Test
  void nobodyIsBlamedForRunningCommands() {
    budget.open().take(10 * MB);
    BufferBudget.Account reader = account("reader");
    reader.take(MB);
    reader.take(MB);
    assertThat(revoked).isEmpty();
    assertThat(account("large").tryTake(3 * MB, 3 * MB)).isFalse();
    assertThat(account("tiny").tryTake(1000, 1000)).isTrue();
  }

  @Test
  void allThatIsTakenComesBack() {
    BufferBudget.Account released = account("released");
    BufferBudget.Account closed = account("closed");
    released.take(MB + 1);
    closed.take(MB);
    released.release(MB + 1);
    closed.close();
    closed.take(MB);
    assertThat(budget.reservedBytes()).isZero();
  }

  private BufferBudget.Account account(String name) {
    return budget.openRevocable(() -> revoked.add(name));
  }
}
