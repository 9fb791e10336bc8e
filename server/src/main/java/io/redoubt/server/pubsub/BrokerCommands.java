package io.redoubt.server.pubsub;

import static io.redoubt.server.command.Flag.FAST;
import static io.redoubt.server.command.Flag.LOADING;
import static io.redoubt.server.command.Flag.PUBSUB;
import static io.redoubt.server.command.Flag.STALE;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.proto.wire.Results;
import io.redoubt.server.channel.Message;
import io.redoubt.server.command.Command;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.CommandTable;
import io.redoubt.server.command.Flag;
import io.redoubt.server.command.Handler;
import io.redoubt.server.command.Help;
import io.redoubt.server.command.KeyRange;
import io.redoubt.server.command.channel.PublishCommands;
import io.redoubt.server.pubsub.v1.SurveyRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** PUBLISH, SPUBLISH and PUBSUB, which a node runs for the whole cluster without the log. */
public final class BrokerCommands {
  private static final Set<Flag> PUBLISHING = Set.of(PUBSUB, LOADING, STALE, FAST);
  private static final Set<Flag> ASKING = Set.of(PUBSUB, LOADING, STALE);
  private static final Reply HELP =
      Help.of(
          "PUBSUB",
          """
          CHANNELS [<pattern>] | SHARDCHANNELS [<pattern>]
              Name the channels that have a subscriber on any node.
          NUMSUB [<channel> ...] | SHARDNUMSUB [<channel> ...]
              Count the subscribers of each channel, apart from those to patterns.
          NUMPAT
              Count the different patterns that have a subscriber.
          """);

  private final Broker broker;

  public BrokerCommands(Broker broker) {
    this.broker = broker;
  }

  /** Whether it is PUBLISH or SPUBLISH. Those of one caller take effect in the order started. */
  public static boolean publishes(Command command) {
    return command.is(PUBSUB) && command.is(FAST);
  }

  public List<Command> rows() {
    return List.of(
        row("publish", 3, PUBLISHING, this::publish),
        row("spublish", 3, PUBLISHING, this::publish),
        row("pubsub|channels", -2, ASKING, args -> channels(Kind.CHANNEL, args)),
        row("pubsub|shardchannels", -2, ASKING, args -> channels(Kind.SHARD_CHANNEL, args)),
        row("pubsub|numsub", -2, ASKING, args -> subscribers(Kind.CHANNEL, args)),
        row("pubsub|shardnumsub", -2, ASKING, args -> subscribers(Kind.SHARD_CHANNEL, args)),
        row("pubsub|numpat", 2, ASKING, args -> patterns()),
        row("pubsub|help", 2, Set.of(LOADING, STALE), args -> completedFuture(HELP)));
  }

  private static Command row(String name, int arity, Set<Flag> flags, Handler.OnNode handler) {
    return new Command(
        name, arity, flags, KeyRange.NONE, PublishCommands.PUBSUB.name(), handler, null);
  }

  private CompletableFuture<Reply> publish(Args args) {
    return broker.publish(PublishCommands.messageOf(args)).thenApply(count -> Reply.of(count));
  }

  private CompletableFuture<Reply> channels(Kind kind, Args args) {
    if (args.size() > 3) {
      throw new CommandException(
          "ERR unknown subcommand or wrong number of arguments for '%s'. Try PUBSUB HELP."
              .formatted(CommandTable.echo(args.get(1), CommandTable.MAX_ECHOED_BYTES)));
    }
    SurveyRequest.Builder request = request(kind, args);
    args.from(2).forEach(pattern -> request.setPattern(Results.toByteString(pattern)));
    return count(request)
        .thenApply(counts -> Reply.array(counts.keySet().stream().map(Reply::bulk).toList()));
  }

  private CompletableFuture<Reply> subscribers(Kind kind, Args args) {
    if (args.size() == 2) {
      return completedFuture(Reply.EMPTY_ARRAY);
    }
    SurveyRequest.Builder request = request(kind, args);
    args.from(2).forEach(name -> request.addNames(Results.toByteString(name)));
    return count(request)
        .thenApply(
            counts -> {
              List<Reply> items = new ArrayList<>();
              for (Bytes name : args.from(2)) {
                items.add(Reply.bulk(name));
                items.add(Reply.of(counts.getOrDefault(name, 0L)));
              }
              return Reply.array(items);
            });
  }

  private CompletableFuture<Reply> patterns() {
    return count(SurveyRequest.newBuilder().setKind(Kind.PATTERN.name()))
        .thenApply(counts -> Reply.of(counts.size()));
  }

  private static SurveyRequest.Builder request(Kind kind, Args args) {
    if (args.packedSize() > Message.MAX_PAYLOAD_BYTES) {
      throw new CommandException(
          "ERR the arguments of PUBSUB may have " + Message.MAX_PAYLOAD_BYTES + " bytes");
    }
    return SurveyRequest.newBuilder().setKind(kind.name());
  }

  private CompletableFuture<Map<Bytes, Long>> count(SurveyRequest.Builder request) {
    return broker.census.ofCluster(request.build());
  }
}
