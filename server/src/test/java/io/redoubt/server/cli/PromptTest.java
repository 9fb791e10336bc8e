package io.redoubt.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.jline.terminal.impl.LineDisciplineTerminal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class PromptTest {
  private static final String UP = "\020";

  @TempDir Path directory;

  @Test
  void tabCompletesCommandsAndSubcommandsInTheCaseTyped() throws IOException {
    assertThat(type("hgeta\tk\r", "CONF\tG\tx\r", "sel\t1\r", "get hgeta\t\r"))
        .containsExactly("hgetall k", "CONFIG GET x", "select 1", "get hgeta");
  }

  @Test
  void historyOutlivesTheShellIsPrivateAndHoldsNoSecret() throws IOException {
    String kept = "SET k \"a\\n  !!\"";
    assertThat(type(kept + "\r", "auth sesame\r", "\"CONFIG\" set requirepass sesame\r"))
        .startsWith(kept);
    assertThat(type(UP + "\r")).containsExactly(kept);
    assertThat(history()).content().doesNotContain("sesame");
    assertThat(Files.getPosixFilePermissions(history()))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
  }

  private Path history() {
    return directory.resolve("history");
  }

  private List<String> type(String... keystrokes) throws IOException {
    try (LineDisciplineTerminal terminal =
        new LineDisciplineTerminal("test", "xterm", OutputStream.nullOutputStream(), UTF_8)) {
      terminal.enterRawMode();
      Prompt prompt =
          new Prompt(terminal, history(), List.of("get", "hgetall", "config|get", "config|set"));
      List<String> lines = new ArrayList<>();
      for (String keys : keystrokes) {
        terminal.processInputBytes(keys.getBytes(UTF_8));
        lines.add(prompt.read("> "));
      }
      return lines;
    }
  }
}
