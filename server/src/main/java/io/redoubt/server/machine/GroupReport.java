package io.redoubt.server.machine;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Invocation;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.Command;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Context;
import io.redoubt.server.command.Flag;
import io.redoubt.server.command.Handler;
import io.redoubt.server.command.KeyRange;
import io.redoubt.server.keyspace.Database;
import io.redoubt.server.keyspace.Keyspace;
import java.util.List;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/**
 * A group's figures, which nodes read through its leader for INFO and the like.
 *
 * @param keys for each database
 * @param expiring for each database, the keys that have a deadline
 */
public record GroupReport(
    long logIndex,
    long configVersion,
    long usedBytes,
    List<Long> keys,
    List<Long> expiring,
    long evictedKeys,
    long expiredKeys,
    long scripts) {
  /** The read that gives a report. Only state machines have its row, so no front end lists it. */
  public static final Args REQUEST = Args.ofText("redoubt.report");

  static final Command COMMAND =
      new Command(
          "redoubt.report",
          1,
          Set.of(Flag.READONLY, Flag.FAST),
          KeyRange.NONE,
          "server",
          (Handler.OnData) (context, args) -> reply(context),
          null);

  private static Reply reply(Context context) {
    Keyspace keyspace = context.keyspace();
    return Reply.array(
        Reply.of(keyspace.logIndex()),
        Reply.of(context.limits().version()),
        Reply.of(keyspace.footprint()),
        forEachDatabase(keyspace, Database::size),
        forEachDatabase(keyspace, Database::expiring),
        Reply.of(keyspace.evictedKeys()),
        Reply.of(keyspace.expiredKeys()),
        Reply.of(context.state().scripts().size()));
  }

  private static Reply forEachDatabase(Keyspace keyspace, ToLongFunction<Database> figure) {
    return Reply.array(
        IntStream.range(0, Invocation.DATABASES)
            .mapToObj(n -> Reply.of(figure.applyAsLong(keyspace.database(n))))
            .toList());
  }

  /** Throws {@link CommandException} if the group could not be reached. */
  public static GroupReport from(Reply reply) {
    if (reply instanceof Reply.Failure failure) {
      throw new CommandException(failure.text());
    }
    List<Reply> parts = ((Reply.Aggregate) reply).items();
    return new GroupReport(
        number(parts.get(0)),
        number(parts.get(1)),
        number(parts.get(2)),
        numbers(parts.get(3)),
        numbers(parts.get(4)),
        number(parts.get(5)),
        number(parts.get(6)),
        number(parts.get(7)));
  }

  private static long number(Reply reply) {
    return ((Reply.Int) reply).value();
  }

  private static List<Long> numbers(Reply reply) {
    return ((Reply.Aggregate) reply).items().stream().map(GroupReport::number).toList();
  }
}
