package io.redoubt.it.compat;

import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.it.compat.RandomCommands.Keys;
import io.redoubt.it.harness.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Keeps the recorded sample true. {@code -Dcompat.record} writes it anew. */
class RecordingIT {
  private static final String FILE = "recorded.txt";
  private static final String HEADER =
      "# Commands, and the replies of Redis 7.2 as Probe shows them. RecordingIT writes this file.\n";
  private static final int COMMANDS_PER_SCRIPT = 300;

  static List<Transcript> recorded() {
    return Transcript.parse(Resources.lines(FILE));
  }

  @Test
  void theRecordingIsWhatRedisAnswersToday() throws IOException {
    List<Script> scripts = new ArrayList<>(Script.scenarios());
    scripts.addAll(Script.lua());
    scripts.add(Script.commandTable());
    for (String family : RandomCommands.FAMILIES) {
      scripts.add(RandomCommands.script(family, -2, Keys.TAGGED, COMMANDS_PER_SCRIPT));
      scripts.add(RandomCommands.script(family, -1, Keys.TAGGED, COMMANDS_PER_SCRIPT));
    }
    StringBuilder text = new StringBuilder(HEADER);
    try (RedisServer redis = Reference.start()) {
      scripts.forEach(script -> text.append(Probe.run(script, redis.connect()).text()));
    }
    if (Boolean.getBoolean("compat.record")) {
      Files.writeString(Resources.path(FILE), text);
    }
    assertThat(Resources.path(FILE))
        .as("the recording, which -Dcompat.record writes anew")
        .hasContent(text.toString());
  }
}
