package io.redoubt.it.compat;

import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.it.compat.RandomCommands.Keys;
import io.redoubt.server.command.Command;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

class RandomCommandsTest {
  @Test
  void theGrammarReachesEveryDataCommand() {
    List<String> lines =
        RandomCommands.FAMILIES.stream()
            .flatMap(family -> RandomCommands.script(family, 0, Keys.FREE, 10_000).lines().stream())
            .toList();
    for (Command row : Script.redisCommands()) {
      String start = row.name().replace('|', ' ').toUpperCase(Locale.ROOT) + " ";
      assertThat(lines.stream().anyMatch(line -> (line + " ").startsWith(start)))
          .as("the grammar gives " + start)
          .isTrue();
    }
  }

  @Test
  void theRecordingHoldsEveryScenario() {
    assertThat(RecordingIT.recorded())
        .map(Transcript::script)
        .containsAll(Script.scenarios())
        .contains(Script.commandTable());
  }
}
