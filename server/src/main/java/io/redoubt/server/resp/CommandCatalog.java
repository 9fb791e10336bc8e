package io.redoubt.server.resp;

import static io.redoubt.server.command.Flag.LOADING;
import static io.redoubt.server.command.Flag.STALE;

import com.google.common.base.Ascii;
import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.Command;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.CommandTable;
import io.redoubt.server.command.Glob;
import io.redoubt.server.command.Help;
import io.redoubt.server.command.KeyRange;
import io.redoubt.server.command.Parse;
import io.redoubt.server.command.sort.SortCommands;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** COMMAND and its subcommands, which describe the table that they are part of. */
final class CommandCatalog {
  /** Each name can cost kilobytes of reply. */
  private static final int MAX_NAMES = 1024;

  private static final Reply HELP =
      Help.of(
          "COMMAND",
          """
          INFO [<name> ...] | DOCS [<name> ...]
              Describe these commands, or all. COMMAND alone is COMMAND INFO.
          COUNT
              Count the commands.
          LIST [FILTERBY ACLCAT <category> | FILTERBY PATTERN <pattern>]
              Name the commands and subcommands.
          GETKEYS <command> [<arg> ...] | GETKEYSANDFLAGS <command> [<arg> ...]
              Pick out the keys of a command, without running it.
          """);

  private enum Filter {
    MODULE,
    ACLCAT,
    PATTERN
  }

  private final List<Command> rows;

  /** Commands and subcommands by their full names. */
  private final Map<String, CommandEntry> entries = new TreeMap<>();

  CommandCatalog(List<Command> otherRows) {
    rows = Stream.concat(otherRows.stream(), ownRows()).toList();
    rows.forEach(row -> entries.put(row.name(), new CommandEntry(row, new ArrayList<>())));
    for (CommandEntry entry : List.copyOf(entries.values())) {
      Command row = entry.row();
      int bar = row.name().indexOf('|');
      if (bar >= 0) {
        entries
            .computeIfAbsent(row.name().substring(0, bar), name -> container(name, row))
            .subcommands()
            .add(entry);
      }
    }
  }

  /** The rows that were given, and those of COMMAND. */
  CommandTable table() {
    return new CommandTable(rows);
  }

  private Stream<Command> ownRows() {
    return Stream.of(
        row("command", -1, (session, args) -> info(args)),
        row("command|info", -2, (session, args) -> info(args)),
        row(
            "command|docs",
            -2,
            (session, args) -> CommandEntry.docsOf(named(args).flatMap(Optional::stream))),
        row("command|count", 2, (session, args) -> Reply.of(roots().count())),
        row("command|list", -2, (session, args) -> list(args)),
        row("command|getkeys", -3, (session, args) -> keys(args, /* withFlags= */ false)),
        row("command|getkeysandflags", -3, (session, args) -> keys(args, /* withFlags= */ true)),
        row("command|help", 2, (session, args) -> HELP));
  }

  private static Command row(String name, int arity, OnConnection handler) {
    return ConnectionCommands.row(name, arity, Set.of(LOADING, STALE), handler);
  }

  /** Stands for a command, such as CLIENT, that is nothing without a subcommand. It never runs. */
  private static CommandEntry container(String name, Command subcommand) {
    return new CommandEntry(
        new Command(
            name, -2, Set.of(), KeyRange.NONE, subcommand.family(), subcommand.handler(), null),
        new ArrayList<>());
  }

  private Reply info(Args args) {
    return Reply.array(
        named(args).map(entry -> entry.map(CommandEntry::info).orElse(Reply.NIL)).toList());
  }

  /** The commands that the arguments name, or all if they name none. */
  private Stream<Optional<CommandEntry>> named(Args args) {
    if (args.size() - 2 > MAX_NAMES) {
      throw new CommandException("ERR more than " + MAX_NAMES + " command names");
    }
    return args.size() <= 2 ? roots().map(Optional::of) : tail(args).map(name -> find("", name));
  }

  private Stream<CommandEntry> roots() {
    return entries.values().stream().filter(entry -> !entry.row().name().contains("|"));
  }

  private Optional<CommandEntry> find(String prefix, Bytes name) {
    return name.length() > CommandTable.MAX_ECHOED_BYTES
        ? Optional.empty()
        : Optional.ofNullable(entries.get(prefix + Ascii.toLowerCase(name.latin1())));
  }

  private Reply list(Args args) {
    return Reply.array(
        entries.values().stream()
            .filter(filter(args))
            .map(entry -> Reply.text(entry.row().name()))
            .toList());
  }

  private static Predicate<CommandEntry> filter(Args args) {
    if (args.size() == 2) {
      return entry -> true;
    }
    if (args.size() != 5 || !args.get(2).is("filterby")) {
      throw CommandException.syntax();
    }
    Bytes value = args.get(4);
    return switch (Parse.keyword(args.get(3), Filter.values())) {
      case MODULE -> entry -> false;
      case ACLCAT -> entry -> entry.categories().stream().anyMatch(value::is);
      case PATTERN ->
          entry -> Glob.matches(value, Bytes.utf8(entry.row().name()), /* ignoreCase= */ true);
    };
  }

  private Reply keys(Args args, boolean withFlags) {
    Args command = Args.of(tail(args).toList());
    CommandEntry entry =
        find("", command.get(0))
            .flatMap(
                root ->
                    root.subcommands().isEmpty() || command.size() == 1
                        ? Optional.of(root)
                        : find(root.row().name() + "|", command.get(1)))
            .orElseThrow(() -> new CommandException("ERR Invalid command specified"));
    KeyRange range = entry.row().keys();
    if (range.isEmpty()) {
      throw new CommandException("ERR The command has no key arguments");
    }
    if (!entry.row().accepts(command.size())) {
      throw new CommandException("ERR Invalid number of arguments specified for command");
    }
    List<Bytes> keys = new ArrayList<>();
    for (int i = range.firstIn(command); i != 0; i = range.after(i, command)) {
      keys.add(command.get(i));
    }
    SortCommands.target(entry.row(), command).ifPresent(keys::add);
    Reply flags = entry.keyFlags();
    return Reply.array(
        keys.stream()
            .map(Reply::bulk)
            .map(key -> withFlags ? Reply.array(key, flags) : key)
            .toList());
  }

  private static Stream<Bytes> tail(Args args) {
    return IntStream.range(2, args.size()).mapToObj(args::get);
  }
}
