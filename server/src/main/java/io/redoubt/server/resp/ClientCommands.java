package io.redoubt.server.resp;

import static io.redoubt.server.command.Flag.ADMIN;
import static io.redoubt.server.command.Flag.LOADING;
import static io.redoubt.server.command.Flag.NOSCRIPT;
import static io.redoubt.server.command.Flag.STALE;
import static io.redoubt.server.resp.ConnectionCommands.quoting;
import static io.redoubt.server.resp.ConnectionCommands.row;
import static java.util.stream.Collectors.joining;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.Command;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Flag;
import io.redoubt.server.command.Handler;
import io.redoubt.server.command.Help;
import io.redoubt.server.command.KeyRange;
import io.redoubt.server.command.Parse;
import io.redoubt.server.pubsub.Kind;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The subcommands of CLIENT. They see the connections of this node only. */
final class ClientCommands {
  private static final Set<Flag> OWN = Set.of(NOSCRIPT, LOADING, STALE);
  private static final Set<Flag> OPERATOR = Set.of(ADMIN, NOSCRIPT, LOADING, STALE);
  private static final Reply HELP =
      Help.of(
          "CLIENT",
          """
          ID | GETNAME | INFO
              Show the number, the name or the state of this connection.
          SETNAME <name> | SETINFO LIB-NAME <name> | SETINFO LIB-VER <version>
              Label this connection.
          LIST [TYPE <type> | ID <id> [<id> ...]]
              Show the connections to this node.
          KILL <ip:port> | KILL <filter> <value> [<filter> <value> ...]
              Close connections to this node, chosen by ID, ADDR, LADDR, TYPE, USER and SKIPME.
          UNBLOCK <id> [TIMEOUT|ERROR]
              End the wait of a connection to this node.
          REPLY ON|OFF|SKIP
              Send replies, send none, or leave out the next one.
          NO-EVICT ON|OFF | NO-TOUCH ON|OFF
              Set a flag that INFO shows. It has no other effect.
          """);

  private enum Filter {
    ID,
    ADDR,
    LADDR,
    TYPE,
    USER,
    SKIPME
  }

  private final Clients clients;

  ClientCommands(Clients clients) {
    this.clients = clients;
  }

  List<Command> rows() {
    return List.of(
        row("client|id", 2, OWN, (session, args) -> Reply.of(session.id)),
        row(
            "client|getname",
            2,
            OWN,
            (session, args) -> session.name.isEmpty() ? Reply.NIL : Reply.text(session.name)),
        row("client|setname", 3, OWN, ClientCommands::setName),
        row("client|setinfo", 4, OWN, ClientCommands::setInfo),
        row("client|info", 2, OWN, (session, args) -> describe(Stream.of(session))),
        row("client|list", -2, OPERATOR, (session, args) -> list(args)),
        row("client|kill", -3, OPERATOR, this::kill),
        new Command(
            "client|unblock",
            -3,
            OPERATOR,
            KeyRange.NONE,
            "connection",
            (Handler.OnNode) this::unblock,
            null),
        row("client|reply", 3, OWN, ClientCommands::reply),
        row("client|no-evict", 3, OPERATOR, ClientCommands::noEvict),
        row("client|no-touch", 3, OWN, ClientCommands::noTouch),
        row("client|help", 2, Set.of(LOADING, STALE), (session, args) -> HELP));
  }

  private static Reply setName(Session session, Args args) {
    session.name = Session.label("Client names", args.get(2));
    return Reply.OK;
  }

  private static Reply setInfo(Session session, Args args) {
    Bytes attribute = args.get(2);
    if (attribute.is("lib-name")) {
      session.libraryName = Session.label(attribute.latin1(), args.get(3));
    } else if (attribute.is("lib-ver")) {
      session.libraryVersion = Session.label(attribute.latin1(), args.get(3));
    } else {
      throw quoting("ERR Unrecognized option", attribute);
    }
    return Reply.OK;
  }

  private static Reply reply(Session session, Args args) {
    if (!args.get(2).is("skip")) {
      session.replies = choice(args.get(2), "on", "off") ? Session.Replies.ON : Session.Replies.OFF;
    } else if (session.replies != Session.Replies.OFF) {
      session.replies = Session.Replies.SKIP_THIS_AND_NEXT;
    }
    return Reply.OK;
  }

  private static Reply noEvict(Session session, Args args) {
    session.noEvict = choice(args.get(2), "on", "off");
    return Reply.OK;
  }

  private static Reply noTouch(Session session, Args args) {
    session.noTouch = choice(args.get(2), "on", "off");
    return Reply.OK;
  }

  private Reply list(Args args) {
    Stream<Session> sessions = clients.sessions().stream();
    if (args.size() == 4 && args.get(2).is("type")) {
      return describe(sessions.filter(ofType(args.get(3))));
    }
    if (args.size() > 3 && args.get(2).is("id")) {
      Set<Long> ids = new HashSet<>();
      for (int i = 3; i < args.size(); i++) {
        ids.add(Parse.integer(args.get(i), "ERR Invalid client ID"));
      }
      return describe(sessions.filter(session -> ids.contains(session.id)));
    }
    if (args.size() != 2) {
      throw CommandException.syntax();
    }
    return describe(sessions);
  }

  private Reply kill(Session caller, Args args) {
    if (args.size() == 3) {
      if (kill(caller, other -> args.get(2).is(other.address)) == 0) {
        throw new CommandException("ERR No such client");
      }
      return Reply.OK;
    }
    Map<Filter, Predicate<Session>> filters = new EnumMap<>(Filter.class);
    filters.put(Filter.SKIPME, other -> !other.equals(caller));
    for (int i = 2; i < args.size(); i += 2) {
      Filter filter = Parse.keyword(args.get(i), Filter.values());
      filters.put(filter, predicate(filter, Parse.operand(args, i + 1), caller));
    }
    return Reply.of(kill(caller, filters.values().stream().reduce(Predicate::and).orElseThrow()));
  }

  private int kill(Session caller, Predicate<Session> chosen) {
    List<Session> victims = clients.sessions().stream().filter(chosen).toList();
    for (Session victim : victims) {
      clients.remove(victim);
      if (victim.equals(caller)) {
        victim.end();
      } else {
        victim.kill();
      }
    }
    return victims.size();
  }

  private CompletableFuture<Reply> unblock(Args args) {
    if (args.size() > 4) {
      throw new CommandException(
          "ERR unknown subcommand or wrong number of arguments for '%s'. Try CLIENT HELP."
              .formatted(args.get(1).latin1()));
    }
    Blockage.Ending ending =
        args.size() == 3
            ? Blockage.Ending.TIMEOUT
            : Parse.findKeyword(args.get(3), Blockage.Ending.values())
                .orElseThrow(
                    () ->
                        new CommandException(
                            "ERR CLIENT UNBLOCK reason should be TIMEOUT or ERROR"));
    Session other = clients.find(Parse.integer(args.get(2)));
    Blockage blockage = other == null ? null : other.blockage;
    return blockage == null
        ? CompletableFuture.completedFuture(Reply.ZERO)
        : blockage.unblock(ending).thenApply(Reply::of);
  }

  private static Predicate<Session> predicate(Filter filter, Bytes value, Session caller) {
    return switch (filter) {
      case ID -> {
        long id =
            Parse.integerIn(value, 1, Long.MAX_VALUE, "ERR client-id should be greater than 0");
        yield other -> other.id == id;
      }
      case ADDR -> other -> value.is(other.address);
      case LADDR -> other -> value.is(other.localAddress);
      case TYPE -> ofType(value);
      case USER -> {
        if (!value.equals(ConnectionCommands.USER)) {
          throw quoting("ERR No such user", value);
        }
        yield other -> true;
      }
      case SKIPME -> choice(value, "yes", "no") ? other -> !other.equals(caller) : other -> true;
    };
  }

  private static Predicate<Session> ofType(Bytes type) {
    if (Stream.of("normal", "master", "replica", "slave", "pubsub").noneMatch(type::is)) {
      throw quoting("ERR Unknown client type", type);
    }
    return session -> type.is(session.subscriber.isSubscribed() ? "pubsub" : "normal");
  }

  private static boolean choice(Bytes word, String yes, String no) {
    if (!word.is(yes) && !word.is(no)) {
      throw CommandException.syntax();
    }
    return word.is(yes);
  }

  private static Reply describe(Stream<Session> sessions) {
    return new Reply.Verbatim(Bytes.utf8(sessions.map(ClientCommands::line).collect(joining())));
  }

  /** Libraries fail on a missing field, so those that describe Redis's insides are there as 0. */
  private static String line(Session session) {
    long now = System.nanoTime();
    String flags =
        (session.subscriber.isSubscribed() ? "P" : "")
            + (session.transaction.queued >= 0 ? "x" : "")
            + (session.isBlocked() ? "b" : "")
            + (session.readOnly ? "r" : "")
            + (session.noEvict ? "e" : "")
            + (session.noTouch ? "T" : "");
    return String.format(
        Locale.ROOT,
        """
        id=%d addr=%s laddr=%s fd=0 name=%s age=%d idle=%d flags=%s db=%d \
        sub=%d psub=%d ssub=%d \
        multi=%d qbuf=%d qbuf-free=0 argv-mem=0 multi-mem=0 rbs=0 rbp=0 obl=0 oll=0 omem=%d \
        tot-mem=%d events=r cmd=%s user=default redir=-1 resp=%d lib-name=%s lib-ver=%s
        """,
        session.id,
        session.address,
        session.localAddress,
        session.name,
        TimeUnit.NANOSECONDS.toSeconds(now - session.openedNanos),
        TimeUnit.NANOSECONDS.toSeconds(now - session.activeNanos),
        flags.isEmpty() ? "N" : flags,
        session.database,
        session.subscriber.count(Kind.CHANNEL),
        session.subscriber.count(Kind.PATTERN),
        session.subscriber.count(Kind.SHARD_CHANNEL),
        session.transaction.queued,
        session.inputBytes,
        session.outputBytes,
        session.inputBytes + session.outputBytes,
        session.lastCommand,
        session.resp3 ? 3 : 2,
        session.libraryName,
        session.libraryVersion);
  }
}
