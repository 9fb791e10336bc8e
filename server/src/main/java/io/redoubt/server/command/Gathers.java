package io.redoubt.server.command;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Reply;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Asks every group at once, and makes one reply of their answers. */
public final class Gathers {
  private Gathers() {}

  /** A read, which fails if it fails in any group. */
  public static Gather read(Function<List<Reply>, Reply> merge) {
    return (groups, args) ->
        askAll(groups, args)
            .thenApply(
                replies ->
                    replies.stream()
                        .filter(Gathers::isError)
                        .findFirst()
                        .orElseGet(() -> merge.apply(replies)));
  }

  /** A write that answers OK. A group's error stands for all only if no group can have applied. */
  public static CompletableFuture<Reply> write(Gather.Groups groups, Args args) {
    return askAll(groups, args).thenApply(Gathers::outcome);
  }

  /** Runs a gather on the calling thread, where one group has all the keys. */
  static Reply alone(Gather gather, Args args, Function<Args, Reply> onlyGroup) {
    Gather.Groups groups =
        new Gather.Groups() {
          @Override
          public int count() {
            return 1;
          }

          @Override
          public CompletableFuture<Reply> run(int group, Args part) {
            return CompletableFuture.completedFuture(onlyGroup.apply(part));
          }
        };
    try {
      return gather.run(groups, args).join();
    } catch (CommandException refusal) {
      return refusal.reply();
    }
  }

  public static boolean isError(Reply reply) {
    return reply instanceof Reply.Refusal || reply instanceof Reply.Failure;
  }

  public static List<Reply> items(Reply aggregate) {
    return ((Reply.Aggregate) aggregate).items();
  }

  public static long number(Reply integer) {
    return ((Reply.Int) integer).value();
  }

  private static Reply outcome(List<Reply> replies) {
    int applied = Collections.frequency(replies, Reply.OK);
    if (applied == replies.size()) {
      return Reply.OK;
    }
    if (applied == 0 && replies.stream().noneMatch(Gathers::isUncertain)) {
      return replies.get(0);
    }
    return new Reply.Failure(
        Reply.Code.UNCERTAIN,
        "only " + applied + " of " + replies.size() + " groups confirmed the command");
  }

  private static boolean isUncertain(Reply reply) {
    return reply instanceof Reply.Failure failure && failure.code() == Reply.Code.UNCERTAIN;
  }

  private static CompletableFuture<List<Reply>> askAll(Gather.Groups groups, Args args) {
    List<CompletableFuture<Reply>> answers =
        IntStream.range(0, groups.count())
            .filter(groups::covers)
            .mapToObj(group -> groups.run(group, args))
            .toList();
    return CompletableFuture.allOf(answers.toArray(CompletableFuture<?>[]::new))
        .thenApply(done -> answers.stream().map(CompletableFuture::join).toList());
  }
}
