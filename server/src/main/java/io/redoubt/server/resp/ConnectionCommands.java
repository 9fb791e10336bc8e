package io.redoubt.server.resp;

import static io.redoubt.server.command.Flag.ALLOW_BUSY;
import static io.redoubt.server.command.Flag.FAST;
import static io.redoubt.server.command.Flag.LOADING;
import static io.redoubt.server.command.Flag.NOSCRIPT;
import static io.redoubt.server.command.Flag.NO_AUTH;
import static io.redoubt.server.command.Flag.STALE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.admin.NodeFacts;
import io.redoubt.server.command.Command;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.CommandTable;
import io.redoubt.server.command.Fields;
import io.redoubt.server.command.Flag;
import io.redoubt.server.command.KeyRange;
import io.redoubt.server.command.Parse;
import java.security.MessageDigest;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The commands that begin, set up and end a session. */
final class ConnectionCommands {
  static final Bytes USER = Bytes.utf8("default");

  private static final Set<Flag> QUICK = Set.of(LOADING, STALE, FAST);
  private static final Set<Flag> BEFORE_AUTH =
      Set.of(NOSCRIPT, LOADING, STALE, FAST, NO_AUTH, ALLOW_BUSY);

  private final byte @Nullable [] password;
  private final boolean clusterMode;

  ConnectionCommands(@Nullable String password, boolean clusterMode) {
    this.clusterMode = clusterMode;
    this.password = password == null ? null : password.getBytes(UTF_8);
  }

  List<Command> rows() {
    return List.of(
        row("auth", -2, BEFORE_AUTH, this::auth),
        row("hello", -1, BEFORE_AUTH, this::hello),
        row("quit", -1, BEFORE_AUTH, ConnectionCommands::quit),
        row("reset", 1, BEFORE_AUTH, this::reset),
        row("readonly", 1, QUICK, (session, args) -> readFromReplica(session, true)),
        row("readwrite", 1, QUICK, (session, args) -> readFromReplica(session, false)),
        row("select", 2, QUICK, ConnectionCommands::select));
  }

  static Command row(String name, int arity, Set<Flag> flags, OnConnection handler) {
    return new Command(name, arity, flags, KeyRange.NONE, "connection", handler, null);
  }

  private Reply auth(Session session, Args args) {
    if (args.size() > 3) {
      throw CommandException.syntax();
    }
    if (args.size() == 2 && password == null) {
      throw new CommandException(
          "ERR AUTH <password> called without any password configured for the default user. "
              + "Are you sure your configuration is correct?");
    }
    authenticate(session, args.size() == 2 ? USER : args.get(1), args.get(args.size() - 1));
    return Reply.OK;
  }

  private void authenticate(Session session, Bytes user, Bytes attempt) {
    // The time taken depends on the length of the first argument alone.
    boolean matches = password == null || MessageDigest.isEqual(attempt.toArray(), password);
    if (!matches || !user.equals(USER)) {
      throw new CommandException("WRONGPASS invalid username-password pair or user is disabled.");
    }
    session.authenticated = true;
  }

  private Reply hello(Session session, Args args) {
    boolean resp3 = args.size() > 1 ? isResp3(args.get(1)) : session.resp3;
    int credentialsAt = 0;
    String name = session.name;
    for (int i = 2; i < args.size(); i++) {
      if (args.get(i).is("auth") && i + 2 < args.size()) {
        credentialsAt = i + 1;
        i += 2;
      } else if (args.get(i).is("setname") && i + 1 < args.size()) {
        name = Session.label("Client names", args.get(++i));
      } else {
        throw quoting("ERR Syntax error in HELLO option", args.get(i));
      }
    }
    if (credentialsAt > 0) {
      authenticate(session, args.get(credentialsAt), args.get(credentialsAt + 1));
    }
    if (!session.authenticated) {
      throw new CommandException(
          "NOAUTH HELLO must be called with the client already authenticated, otherwise the "
              + "HELLO <proto> AUTH <user> <pass> option can be used to authenticate the client "
              + "and select the RESP protocol version at the same time");
    }
    session.name = name;
    session.resp3 = resp3;
    return new Fields()
        .add("server", "redis")
        .add("version", NodeFacts.REDIS_VERSION)
        .add("proto", Reply.of(resp3 ? 3 : 2))
        .add("id", Reply.of(session.id))
        .add("mode", clusterMode ? "cluster" : "standalone")
        .add("role", "master")
        .add("modules", Reply.EMPTY_ARRAY)
        .toReply();
  }

  private static boolean isResp3(Bytes word) {
    long version = Parse.integer(word, "ERR Protocol version is not an integer or out of range");
    if (version != 2 && version != 3) {
      throw new CommandException("NOPROTO unsupported protocol version");
    }
    return version == 3;
  }

  private static Reply quit(Session session, Args args) {
    session.end();
    return Reply.OK;
  }

  private Reply reset(Session session, Args args) {
    session.authenticated = password == null;
    session.transaction.reset();
    session.subscriber.reset();
    session.replies = Session.Replies.ON;
    session.database = 0;
    session.resp3 = false;
    session.name = "";
    session.noEvict = false;
    session.noTouch = false;
    session.readOnly = false;
    return new Reply.Status("RESET");
  }

  private static Reply readFromReplica(Session session, boolean on) {
    session.readOnly = on;
    return Reply.OK;
  }

  private static Reply select(Session session, Args args) {
    session.database = Parse.database(args.get(1));
    return Reply.OK;
  }

  /** An error that ends with a word of the client's. */
  static CommandException quoting(String error, Bytes word) {
    return new CommandException(
        error + " '" + CommandTable.echo(word, CommandTable.MAX_ECHOED_BYTES) + "'");
  }
}
