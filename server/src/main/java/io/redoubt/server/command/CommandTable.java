package io.redoubt.server.command;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the row for a command, in any letter case and with no allocation. */
public final class CommandTable {
  public static final int MAX_ECHOED_BYTES = 128;

  private final List<Command> rows;
  private final Names roots;

  /** A command, or a container such as CONFIG, which may lack a row of its own. */
  private record Entry(String name, @Nullable Command row, @Nullable Names subcommands) {}

  /** Open addressing on the case-folded name. */
  private static final class Names {
    private static final int MAX_NAME_BYTES = 32;
    private final @Nullable Entry[] entries;

    Names(List<Entry> all) {
      entries = new Entry[Integer.highestOneBit(all.size() + 1) * 8];
      for (Entry entry : all) {
        entries[placeOf(Bytes.utf8(entry.name()))] = entry;
      }
    }

    @Nullable Entry find(Bytes name) {
      return name.length() > MAX_NAME_BYTES ? null : entries[placeOf(name)];
    }

    private int placeOf(Bytes name) {
      int place = 0;
      for (int i = 0; i < name.length(); i++) {
        place = 31 * place + (name.at(i) | 0x20);
      }
      for (; ; place++) {
        place &= entries.length - 1;
        Entry entry = entries[place];
        if (entry == null || name.is(entry.name())) {
          return place;
        }
      }
    }
  }

  public CommandTable(List<Command> rows) {
    this.rows = List.copyOf(rows);
    Map<String, Command> byName =
        rows.stream().collect(Collectors.toMap(Command::name, Function.identity()));
    Map<String, List<Entry>> subcommands = new TreeMap<>();
    for (Command row : rows) {
      String[] names = row.name().split("\\|", 2);
      List<Entry> siblings = subcommands.computeIfAbsent(names[0], name -> new ArrayList<>());
      if (names.length == 2) {
        siblings.add(new Entry(names[1], row, null));
      }
    }
    List<Entry> entries = new ArrayList<>();
    subcommands.forEach(
        (name, subs) ->
            entries.add(
                new Entry(name, byName.get(name), subs.isEmpty() ? null : new Names(subs))));
    roots = new Names(entries);
  }

  /** Every row, subcommands included. */
  public List<Command> rows() {
    return rows;
  }

  /** Throws {@link CommandException} if the name is unknown or the arity is wrong. */
  public Command lookup(Args args) {
    Entry entry = roots.find(args.get(0));
    if (entry == null) {
      throw unknownCommand(args);
    }
    Command row = entry.row();
    if (entry.subcommands() != null && args.size() > 1) {
      Entry subcommand = entry.subcommands().find(args.get(1));
      if (subcommand == null) {
        throw new CommandException(
            "ERR unknown subcommand '%s'. Try %s HELP."
                .formatted(
                    echo(args.get(1), MAX_ECHOED_BYTES), entry.name().toUpperCase(Locale.ROOT)));
      }
      row = subcommand.row();
    }
    if (row == null || !row.accepts(args.size())) {
      throw CommandException.wrongArity(row == null ? entry.name() : row.name());
    }
    return row;
  }

  /** The row that the name and any subcommand give, whatever the arity; or null. */
  public @Nullable Command find(Args args) {
    Entry entry = roots.find(args.get(0));
    if (entry != null && entry.subcommands() != null && args.size() > 1) {
      entry = entry.subcommands().find(args.get(1));
    }
    return entry == null ? null : entry.row();
  }

  private static CommandException unknownCommand(Args args) {
    StringBuilder shown = new StringBuilder();
    for (int i = 1; i < args.size() && shown.length() < MAX_ECHOED_BYTES; i++) {
      String part = echo(args.get(i), MAX_ECHOED_BYTES - shown.length());
      shown.append('\'').append(part).append("' ");
    }
    return new CommandException(
        "ERR unknown command '%s', with args beginning with: %s"
            .formatted(echo(args.get(0), MAX_ECHOED_BYTES), shown));
  }

  /** A client's word as Redis echoes it in an error: cut at a zero byte, and on one line. */
  public static String echo(Bytes word, int maxBytes) {
    String text = word.slice(0, Math.min(word.length(), maxBytes)).latin1();
    int zero = text.indexOf(0);
    return (zero < 0 ? text : text.substring(0, zero)).replace('\r', ' ').replace('\n', ' ');
  }
}
