package io.redoubt.server.resp;

import com.google.common.base.Ascii;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.Command;
import io.redoubt.server.command.Fields;
import io.redoubt.server.command.Flag;
import io.redoubt.server.command.KeyRange;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A row of the command table, with its subcommands, as COMMAND describes it. */
record CommandEntry(Command row, List<CommandEntry> subcommands) {
  private static final Reply EMPTY_SET = Reply.set(List.of());

  Reply info() {
    KeyRange keys = row.keys();
    return Reply.array(
        Reply.text(row.name()),
        Reply.of(row.arity()),
        words(row.flags().stream().map(flag -> Ascii.toLowerCase(flag.name()))),
        Reply.of(keys.first()),
        Reply.of(keys.last()),
        Reply.of(keys.step()),
        words(categories().stream().map(category -> "@" + category)),
        EMPTY_SET,
        Reply.set(keySpecs()),
        subcommands.isEmpty()
            ? EMPTY_SET
            : Reply.array(subcommands.stream().map(CommandEntry::info).toList()));
  }

  /** The ACL categories that follow from the row. */
  List<String> categories() {
    List<String> categories = new ArrayList<>();
    if (row.family().equals("generic")) {
      categories.add("keyspace");
    }
    if (row.is(Flag.READONLY) || row.is(Flag.WRITE)) {
      categories.add(row.is(Flag.WRITE) ? "write" : "read");
    }
    if (!List.of("generic", "server", "connection").contains(row.family())) {
      categories.add(row.family());
    }
    if (row.is(Flag.ADMIN)) {
      categories.add("admin");
    }
    categories.add(row.is(Flag.FAST) ? "fast" : "slow");
    if (row.is(Flag.BLOCKING)) {
      categories.add("blocking");
    }
    if (row.is(Flag.ADMIN)) {
      categories.add("dangerous");
    }
    if (row.family().equals("connection")) {
      categories.add("connection");
    }
    return categories;
  }

  /** A row does not say what a write does to each key, so this claims the most it could. */
  Reply keyFlags() {
    return words(
        row.is(Flag.WRITE) ? Stream.of("RW", "access", "update") : Stream.of("RO", "access"));
  }

  /** redis-cli needs a summary, a group and arguments to print its help. */
  Reply docs() {
    Fields docs =
        new Fields()
            .add(
                "summary",
                List.of("lock", "tx").contains(row.family())
                    ? "See Redoubt's manual"
                    : "See https://redis.io/commands/" + row.name().replace('|', '-'))
            .add("group", row.family())
            .add("arguments", arguments());
    if (!subcommands.isEmpty()) {
      docs.add("subcommands", docsOf(subcommands.stream()));
    }
    return docs.toReply();
  }

  static Reply docsOf(Stream<CommandEntry> entries) {
    Fields docs = new Fields();
    entries.forEach(entry -> docs.add(entry.row().name(), entry.docs()));
    return docs.toReply();
  }

  private Reply arguments() {
    List<Reply> arguments = new ArrayList<>();
    int index = row.name().contains("|") ? 2 : 1;
    for (; index < Math.abs(row.arity()); index++) {
      arguments.add(argument(isKey(index)).toReply());
    }
    if (row.arity() < 0) {
      Fields rest = argument(isKey(index) && isKey(index + 1));
      arguments.add(rest.add("flags", words(Stream.of("optional", "multiple"))).toReply());
    }
    return Reply.array(arguments);
  }

  private static Fields argument(boolean isKey) {
    return new Fields().add("name", isKey ? "key" : "arg").add("type", isKey ? "key" : "string");
  }

  private boolean isKey(int index) {
    KeyRange keys = row.keys();
    return keys.first() > 0
        && index >= keys.first()
        && (keys.last() < 0 || index <= keys.last())
        && (index - keys.first()) % keys.step() == 0;
  }

  private List<Reply> keySpecs() {
    List<Reply> specs = new ArrayList<>();
    if (row.keys().first() > 0) {
      specs.add(rangeSpec());
    }
    if (row.keys().countAt() > 0) {
      Fields count =
          new Fields()
              .add("keynumidx", Reply.ZERO)
              .add("firstkey", Reply.ONE)
              .add("keystep", Reply.ONE);
      specs.add(keySpec(row.keys().countAt(), search("keynum", count)));
    }
    return specs;
  }

  private Reply rangeSpec() {
    KeyRange keys = row.keys();

    Fields range =
        new Fields()
            .add("lastkey", Reply.of(keys.last() < 0 ? keys.last() : keys.last() - keys.first()))
            .add("keystep", Reply.of(keys.step()))
            .add("limit", Reply.ZERO);
    return keySpec(keys.first(), search("range", range));
  }

  private Reply keySpec(int begin, Reply findKeys) {
    return new Fields()
        .add("flags", keyFlags())
        .add("begin_search", search("index", new Fields().add("index", Reply.of(begin))))
        .add("find_keys", findKeys)
        .toReply();
  }

  private static Reply search(String type, Fields spec) {
    return new Fields().add("type", type).add("spec", spec.toReply()).toReply();
  }

  private static Reply words(Stream<String> words) {
    return Reply.set(words.<Reply>map(Reply.Status::new).toList());
  }
}
