package io.redoubt.server.cli;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jline.reader.Candidate;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.history.DefaultHistory;
import org.jline.terminal.Terminal;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads lines from a terminal, with editing, a private history, and completion of command names.
 */
final class Prompt {
  private static final Logger LOG = LoggerFactory.getLogger(Prompt.class);
  private static final Set<PosixFilePermission> OWNER_ONLY =
      PosixFilePermissions.fromString("rw-------");

  /** Lines that can hold a password in Redis, whether or not they work here. */
  private static final Pattern SECRET =
      Pattern.compile(
          "\\W*+((auth|hello|acl|migrate)\\b|config\\b.*(pass|secret|auth))",
          Pattern.CASE_INSENSITIVE);

  private final LineReader reader;
  private final List<List<String>> commands;

  /** The lines of a paste that are still to be run. */
  private final Queue<String> pasted = new ArrayDeque<>();

  /** A subcommand is named like {@code config|get}. */
  Prompt(Terminal terminal, Path historyFile, List<String> commandNames) {
    commands =
        Stream.concat(commandNames.stream(), Stream.of("select", "quit", "exit"))
            .map(Splitter.on('|')::splitToList)
            .toList();
    reader =
        LineReaderBuilder.builder()
            .terminal(terminal)
            .history(new DiscreetHistory())
            .completer((unused, line, candidates) -> complete(line, candidates))
            // Otherwise '!' and '\' would be JLine's, and not reach the command.
            .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
            .option(LineReader.Option.INSERT_TAB, false)
            .build();
    try {
      Files.newByteChannel(
              historyFile, Set.of(CREATE, WRITE), PosixFilePermissions.asFileAttribute(OWNER_ONLY))
          .close();
      if (Files.isRegularFile(historyFile)) {
        Files.setPosixFilePermissions(historyFile, OWNER_ONLY);
        reader.setVariable(LineReader.HISTORY_FILE, historyFile);
      }
    } catch (IOException e) {
      LOG.warn("The history will not be kept: {}", e.toString());
    }
  }

  /** Null after Ctrl-D. Ctrl-C gives an empty line. */
  @Nullable String read(String prompt) {
    try {
      if (pasted.isEmpty()) {
        // In JLine's prompts, % begins a pattern.
        reader.readLine(prompt.replace("%", "%%")).lines().forEach(pasted::add);
      }
      return requireNonNullElse(pasted.poll(), "");
    } catch (UserInterruptException e) {
      return "";
    } catch (EndOfFileException e) {
      return null;
    }
  }

  /** Answers in the letter case that the user began in. */
  private void complete(ParsedLine line, List<Candidate> candidates) {
    int index = line.wordIndex();
    String first = line.words().get(0);
    boolean lowerCase =
        (index == 0 || line.word().isEmpty() ? first : line.word())
            .chars()
            .anyMatch(Character::isLowerCase);
    commands.stream()
        .filter(
            names ->
                index < names.size() && (index == 0 || Ascii.equalsIgnoreCase(first, names.get(0))))
        .map(names -> lowerCase ? names.get(index) : Ascii.toUpperCase(names.get(index)))
        .distinct()
        .map(Candidate::new)
        .forEach(candidates::add);
  }

  private static final class DiscreetHistory extends DefaultHistory {
    @Override
    public void add(Instant time, String entry) {
      if (entry.lines().noneMatch(line -> SECRET.matcher(line).lookingAt())) {
        super.add(time, entry);
      }
    }
  }
}
