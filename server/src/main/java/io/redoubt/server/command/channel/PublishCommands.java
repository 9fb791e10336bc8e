package io.redoubt.server.command.channel;

import static io.redoubt.server.command.Family.exactly;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.channel.Message;
import io.redoubt.server.command.Command;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Context;
import io.redoubt.server.command.Family;
import io.redoubt.server.command.Flag;
import io.redoubt.server.command.KeyRange;
import java.util.List;

/**
 * PUBLISH and SPUBLISH as a state machine runs them, in any group. They count as writes, since only
 * a log entry can let a message out. They answer 0: subscribers are no replicated state.
 */
public final class PublishCommands {
  public static final Family PUBSUB = new Family("pubsub");
  public static final List<Command> ROWS = List.of(row("publish"), row("spublish"));

  private PublishCommands() {}

  /** The message of a PUBLISH or SPUBLISH. It refuses one that is too large. */
  public static Message messageOf(Args args) {
    Message message = new Message(args.get(1), args.get(2), args.get(0).is("spublish"));
    if (message.isTooLarge()) {
      throw new CommandException(
          "ERR a channel may have %d bytes and a message %d"
              .formatted(Message.MAX_NAME_BYTES, Message.MAX_PAYLOAD_BYTES));
    }
    return message;
  }

  private static Command row(String name) {
    return PUBSUB.write(name, exactly(3), KeyRange.NONE, PublishCommands::publish, Flag.FAST);
  }

  private static Reply publish(Context context, Args args) {
    context.state().outbox().add(messageOf(args));
    return Reply.ZERO;
  }
}
