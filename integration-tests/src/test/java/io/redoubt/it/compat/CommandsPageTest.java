package io.redoubt.it.compat;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.it.harness.Checkout;
import io.redoubt.server.command.Command;
import io.redoubt.server.command.DataCommands;
import io.redoubt.server.command.Flag;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Keeps the list in {@code docs/commands.md} true. {@code -Dcompat.record} writes it anew. */
class CommandsPageTest {
  private static final String START = "<!-- CommandsPageTest writes this table. -->\n";
  private static final String END = "<!-- End of the table. -->\n";

  @Test
  void thePageListsTheCommandTable() throws IOException {
    Path path = Checkout.root().resolve("docs/commands.md");
    String page = Files.readString(path);
    assertThat(page).containsSubsequence(START, END);
    String current =
        page.substring(0, page.indexOf(START))
            + START
            + table()
            + page.substring(page.indexOf(END));
    if (Boolean.getBoolean("compat.record")) {
      Files.writeString(path, current);
    }
    assertThat(path).as("the page, which -Dcompat.record brings up to date").hasContent(current);
  }

  private static String table() {
    return DataCommands.TABLE.rows().stream()
        .collect(groupingBy(Command::family, LinkedHashMap::new, Collectors.toList()))
        .entrySet()
        .stream()
        .map(
            family ->
                "| `%s` | %s | %s |\n"
                    .formatted(
                        family.getKey(),
                        names(family.getValue(), false),
                        names(family.getValue(), true)))
        .collect(joining("", "\n| Family | Reads | Writes |\n|---|---|---|\n", "\n"));
  }

  private static String names(List<Command> rows, boolean writes) {
    return rows.stream()
        .filter(row -> row.is(Flag.WRITE) == writes)
        .map(row -> row.name().replace('|', ' ').toUpperCase(Locale.ROOT))
        .sorted()
        .collect(joining(", "));
  }
}
