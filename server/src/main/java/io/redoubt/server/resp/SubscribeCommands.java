package io.redoubt.server.resp;

import static io.redoubt.server.command.Flag.LOADING;
import static io.redoubt.server.command.Flag.NOSCRIPT;
import static io.redoubt.server.command.Flag.PUBSUB;
import static io.redoubt.server.command.Flag.STALE;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.Command;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.KeyRange;
import io.redoubt.server.command.channel.PublishCommands;
import io.redoubt.server.pubsub.Delivery;
import io.redoubt.server.pubsub.Kind;
import io.redoubt.server.pubsub.Subscriber;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** SUBSCRIBE and UNSUBSCRIBE in their three forms, and what they make of a connection. */
final class SubscribeCommands {
  private static final Set<String> ALWAYS_ALLOWED = Set.of("ping", "quit", "reset");

  private SubscribeCommands() {}

  static List<Command> rows() {
    List<Command> rows = new ArrayList<>();
    for (Kind kind : Kind.values()) {
      rows.add(row(kind.form("subscribe"), -2, (session, args) -> subscribe(session, kind, args)));
      rows.add(
          row(kind.form("unsubscribe"), -1, (session, args) -> unsubscribe(session, kind, args)));
    }
    return rows;
  }

  /**
   * RESP2 cannot tell a reply from a message, so it allows a subscriber few commands. Gives the
   * reply in place of the command's own, or null if the command runs as usual.
   */
  static @Nullable Reply intercept(Session session, Command command, Args args) {
    if (session.resp3 || !session.subscriber.isSubscribed()) {
      return null;
    }
    if (command.name().equals("ping") && args.size() <= 2) {
      return Reply.array(
          Reply.text("pong"), Reply.bulk(args.size() == 2 ? args.get(1) : Bytes.EMPTY));
    }
    if (ALWAYS_ALLOWED.contains(command.name()) || command.name().endsWith("subscribe")) {
      return null;
    }
    throw new CommandException(
        "ERR Can't execute '"
            + command.name()
            + "': only (P|S)SUBSCRIBE / (P|S)UNSUBSCRIBE / PING / QUIT / RESET are allowed in"
            + " this context");
  }

  /** Moves the messages that wait to the output, and cuts off a client that does not read them. */
  static void forwardMessages(Session session, Output output) {
    for (Delivery delivery : session.subscriber.take(Long.MAX_VALUE)) {
      if (output.size() > Subscriber.MAX_BACKLOG_BYTES) {
        session.subscriber.cutOff(Subscriber.TOO_SLOW);
        return;
      }
      Reply word = Reply.text(delivery.kind().form("message"));
      Reply channel = Reply.bulk(delivery.message().channel());
      Reply payload = Reply.bulk(delivery.message().payload());
      List<Reply> push =
          delivery.kind() == Kind.PATTERN
              ? List.of(word, Reply.bulk(delivery.name()), channel, payload)
              : List.of(word, channel, payload);
      output.add(new Reply.Pushes(List.of(push)), session.resp3);
    }
  }

  private static Command row(String name, int arity, OnConnection handler) {
    return new Command(
        name,
        arity,
        Set.of(PUBSUB, NOSCRIPT, LOADING, STALE),
        KeyRange.NONE,
        PublishCommands.PUBSUB.name(),
        handler,
        null);
  }

  private static Reply subscribe(Session session, Kind kind, Args args) {
    Subscriber subscriber = session.subscriber;
    List<List<Reply>> pushes = new ArrayList<>();
    subscriber.subscribe(
        kind, args.from(1), name -> pushes.add(confirm(subscriber, kind, "subscribe", name)));
    return new Reply.Pushes(pushes);
  }

  private static Reply unsubscribe(Session session, Kind kind, Args args) {
    Subscriber subscriber = session.subscriber;
    List<List<Reply>> pushes = new ArrayList<>();
    for (Bytes name : args.size() > 1 ? args.from(1) : subscriber.names(kind)) {
      subscriber.unsubscribe(kind, name);
      pushes.add(confirm(subscriber, kind, "unsubscribe", name));
    }
    if (pushes.isEmpty()) {
      pushes.add(confirm(subscriber, kind, "unsubscribe", null));
    }
    return new Reply.Pushes(pushes);
  }

  private static List<Reply> confirm(
      Subscriber subscriber, Kind kind, String verb, @Nullable Bytes name) {
    int count =
        kind == Kind.SHARD_CHANNEL
            ? subscriber.count(kind)
            : subscriber.count(Kind.CHANNEL) + subscriber.count(Kind.PATTERN);
    return List.of(Reply.text(kind.form(verb)), Reply.bulk(name), Reply.of(count));
  }
}
