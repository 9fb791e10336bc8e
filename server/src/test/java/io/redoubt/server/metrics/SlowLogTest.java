package io.redoubt.server.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Reply;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SlowLogTest {
  private final SlowLog log = new SlowLog();

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "AUTH default pw, AUTH (redacted) (redacted)",
    "HELLO 3 auth default pw SETNAME me, HELLO 3 auth (redacted) (redacted) SETNAME me",
    "CONFIG SET maxmemory 1 RequirePass pw, CONFIG SET maxmemory 1 RequirePass (redacted)",
    "SET auth pw, SET auth pw"
  })
  void hidesSecrets(String command, String shown) {
    assertThat(String.join(" ", logged(command.split(" ")))).isEqualTo(shown);
  }

  @Test
  void shortensLongCommands() {
    assertThat(logged("SET", "k".repeat(128), "v".repeat(130)))
        .containsExactly("SET", "k".repeat(128), "v".repeat(128) + "... (2 more bytes)");
    assertThat(logged("a ".repeat(32).split(" "))).hasSize(32).containsOnly("a");
    assertThat(logged("a ".repeat(33).split(" "))).hasSize(32).endsWith("... (2 more arguments)");
  }

  @Test
  void keepsTheNewestAndCanBeTurnedOff() {
    IntStream.range(0, 5).forEach(i -> logged("PING"));
    log.configure(-1, 2);
    assertThat(log.newest(10))
        .map(entry -> items(entry).get(0))
        .containsExactly(Reply.of(4), Reply.of(3));
    assertThat(log.isSlow(Duration.ofDays(1).toNanos())).isFalse();
  }

  private List<String> logged(String... words) {
    log.add(Args.ofText(words), 1000, "h:1", "");
    return items(items(log.newest(1).get(0)).get(3)).stream()
        .map(part -> ((Reply.Bulk) part).bytes().toString())
        .toList();
  }

  private static List<Reply> items(Reply reply) {
    return ((Reply.Aggregate) reply).items();
  }
}
