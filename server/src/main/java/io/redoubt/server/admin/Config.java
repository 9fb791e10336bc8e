package io.redoubt.server.admin;

import static java.util.Objects.requireNonNull;

import com.google.common.net.InetAddresses;
import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Invocation;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.cluster.Admin;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.CommandTable;
import io.redoubt.server.command.Glob;
import io.redoubt.server.command.Help;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/** CONFIG GET and SET, over the cluster's settings and the read-only facts of this node. */
final class Config {
  static final Reply HELP =
      Help.of(
          "CONFIG",
          """
          GET <pattern> [<pattern> ...]
              Show the settings whose names match.
          SET <name> <value> [<name> <value> ...]
              Change settings for the whole cluster, durably: all of them or none.
          RESETSTAT
              Count this node's INFO statistics from zero.
          REWRITE
              Succeeds with nothing to do, as changes are stored when they are made.
          """);

  private static final int MAX_VALUE_BYTES = 4096;

  private final Admin admin;
  private final Map<String, String> fixed;

  Config(Admin admin, NodeFacts facts) {
    this.admin = admin;
    fixed =
        Map.ofEntries(
            Map.entry("appendfsync", "always"),
            Map.entry("appendonly", "yes"),
            Map.entry("bind", InetAddresses.toAddrString(facts.address().getAddress())),
            Map.entry("cluster-enabled", facts.clusterMode() ? "yes" : "no"),
            Map.entry("databases", Integer.toString(Invocation.DATABASES)),
            Map.entry("dir", facts.directory().toAbsolutePath().normalize().toString()),
            Map.entry("list-compress-depth", "0"),
            Map.entry("maxclients", Integer.toString(facts.maxClients())),
            Map.entry("maxmemory-clients", Long.toString(facts.bufferBudgetBytes())),
            Map.entry("port", Integer.toString(facts.address().getPort())),
            Map.entry("save", ""),
            Map.entry("timeout", "0"));
  }

  CompletableFuture<Reply> get(Args args) {
    return admin.settings().thenApply(settings -> matching(args, settings));
  }

  private Reply matching(Args args, Map<String, String> settings) {
    Map<Bytes, String> unmatched = new TreeMap<>();
    fixed.forEach((name, value) -> unmatched.put(Bytes.utf8(name), value));
    settings.forEach((name, value) -> unmatched.put(Bytes.utf8(name), value));
    List<Reply> found = new ArrayList<>();
    for (int i = 2; i < args.size(); i++) {
      Bytes pattern = args.get(i);
      for (Bytes name : List.copyOf(unmatched.keySet())) {
        if (Glob.matches(pattern, name, /* ignoreCase= */ true)) {
          // Redis repeats a plain name in the client's own letter case.
          found.add(Reply.bulk(pattern.is(name.latin1()) ? pattern : name));
          found.add(Reply.text(requireNonNull(unmatched.remove(name))));
        }
      }
    }
    return Reply.map(found);
  }

  CompletableFuture<Reply> set(Args args) {
    if (args.size() % 2 != 0) {
      throw CommandException.syntax();
    }
    Map<String, String> changes = new LinkedHashMap<>();
    for (int i = 2; i < args.size(); i += 2) {
      Bytes typed = args.get(i);
      if (holdsAlready(typed, args.get(i + 1))) {
        continue;
      }
      String name =
          find(admin.cachedSettings().keySet(), typed).orElseThrow(() -> unsettable(typed));
      if (args.get(i + 1).length() > MAX_VALUE_BYTES) {
        throw failed(typed, "argument is longer than " + MAX_VALUE_BYTES + " bytes");
      }
      if (changes.put(name, args.get(i + 1).latin1()) != null) {
        throw failed(typed, "duplicate parameter");
      }
    }
    return changes.isEmpty()
        ? CompletableFuture.completedFuture(Reply.OK)
        : admin.changeSettings(changes).thenApply(done -> Reply.OK);
  }

  /** Setup scripts ask for such things as {@code appendonly yes}, and then have what they asked. */
  private boolean holdsAlready(Bytes name, Bytes value) {
    return find(fixed.keySet(), name)
        .map(fixed::get)
        .map(Bytes::utf8)
        .filter(value::equals)
        .isPresent();
  }

  private CommandException unsettable(Bytes typed) {
    return find(fixed.keySet(), typed).isPresent()
        ? failed(typed, "can't set immutable config")
        : new CommandException(
            "ERR Unknown option or number of arguments for CONFIG SET - '%s'"
                .formatted(CommandTable.echo(typed, CommandTable.MAX_ECHOED_BYTES)));
  }

  private static Optional<String> find(Set<String> names, Bytes typed) {
    return names.stream().filter(typed::is).findAny();
  }

  private static CommandException failed(Bytes name, String reason) {
    return new CommandException(
        "ERR CONFIG SET failed (possibly related to argument '%s') - %s"
            .formatted(name.latin1(), reason));
  }
}
