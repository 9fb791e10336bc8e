package io.redoubt.server.command.lock;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Context;
import io.redoubt.server.command.Gather;
import io.redoubt.server.command.Gathers;
import io.redoubt.server.command.Parse;
import io.redoubt.server.lock.Hold;
import io.redoubt.server.wait.Topic;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The commands that tell who holds locks. */
final class LockReports {
  private static final int DEFAULT_COUNT = 100;
  private static final int MAX_COUNT = 10_000;
  private static final int FIELDS = 6;

  private LockReports() {}

  /** The arguments of LOCK.LIST. */
  private record Page(@Nullable Bytes after, long count) {
    static Page parse(Args args) {
      Bytes after = null;
      long count = DEFAULT_COUNT;
      for (int i = 1; i < args.size(); i += 2) {
        Bytes operand = Parse.operand(args, i + 1);
        if (args.get(i).is("after")) {
          after = operand;
        } else if (args.get(i).is("count")) {
          count =
              Parse.integerIn(operand, 1, MAX_COUNT, "ERR COUNT must be from 1 to " + MAX_COUNT);
        } else {
          throw CommandException.syntax();
        }
      }
      return new Page(after, count);
    }
  }

  static Reply info(Context context, Args args) {
    return describe(context, args.get(1));
  }

  static Reply observe(Context context, Args args) {
    long known = Parse.integer(args.get(2));
    if (args.size() != 3 && (args.size() != 5 || !args.get(3).is("wait"))) {
      throw CommandException.syntax();
    }
    long waitMillis = args.size() == 3 ? 0 : Claim.waitMillis(args.get(4));
    Bytes name = args.get(1);
    if (context.state().locks().holds(name).stream().mapToLong(Hold::token).findFirst().orElse(0)
        != known) {
      // Not nil, which most clients could not tell from a timeout.
      return context.state().locks().holds(name).isEmpty()
          ? Reply.map(List.of())
          : describe(context, name);
    }
    return waitMillis == 0
        ? Reply.Nil.ARRAY
        : context.await(List.of(new Topic(Topic.Kind.HOLDER, name)), waitMillis, Reply.Nil.ARRAY);
  }

  static Reply list(Context context, Args args) {
    Page page = Page.parse(args);
    List<Reply> locks = new ArrayList<>();
    for (Bytes name : context.state().locks().namesAfter(page.after())) {
      if (locks.size() == page.count()) {
        break;
      }
      locks.add(describe(context, name));
    }
    return Reply.array(locks);
  }

  static CompletableFuture<Reply> listAll(Gather.Groups groups, Args args) {
    long count = Page.parse(args).count();
    return Gathers.read(
            replies ->
                Reply.array(
                    replies.stream()
                        .flatMap(reply -> Gathers.items(reply).stream())
                        .sorted(Comparator.comparing(LockReports::nameIn))
                        .limit(count)
                        .toList()))
        .run(groups, args);
  }

  private static Bytes nameIn(Reply description) {
    return ((Reply.Bulk) Gathers.items(description).get(1)).bytes();
  }

  private static Reply describe(Context context, Bytes name) {
    Collection<Hold> holds = context.state().locks().holds(name);
    if (holds.isEmpty()) {
      return Reply.NIL;
    }
    Hold oldest = holds.iterator().next();
    context.reserveScratch(
        2L * FIELDS * Reply.OVERHEAD_BYTES + name.length() + oldest.owner().length());
    long sinceLastEntry = context.now() - context.keyspace().logTime();
    return Reply.map(
        List.of(
            Reply.text("name"),
            Reply.bulk(oldest.name()),
            Reply.text("owner"),
            Reply.bulk(oldest.owner()),
            Reply.text("token"),
            Reply.of(oldest.token()),
            Reply.text("ttl"),
            Reply.of(Math.max(0, context.state().locks().millisLeft(oldest) - sinceLastEntry)),
            Reply.text("waiters"),
            Reply.of(context.state().waiters().count(new Topic(Topic.Kind.LOCK, name))),
            Reply.text("holders"),
            Reply.of(holds.size())));
  }
}
