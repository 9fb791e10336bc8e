package io.redoubt.server.command.block;

import com.google.common.base.Ascii;
import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Block;
import io.redoubt.proto.wire.Reply;
import io.redoubt.proto.wire.Scripts;
import io.redoubt.server.command.Command;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Context;
import io.redoubt.server.command.DataCommands;
import io.redoubt.server.command.Flag;
import io.redoubt.server.command.KeyRange;
import io.redoubt.server.command.script.ScriptCommands;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * One run of a block. All that can stop the whole block is checked first. After its first write it
 * runs to the end, over the memory limit if need be, and a command's error is only its reply.
 */
final class BlockRun {
  /** The replies may take this much, whatever sessions hold. */
  private static final long LEAST_REPLY_BYTES = 4 << 20;

  private final Context context;
  private final Block block;
  private final List<Command> commands = new ArrayList<>();
  private long replyBytes;

  BlockRun(Context context, Block block) {
    this.context = context;
    this.block = block;
  }

  Reply run() {
    try {
      block.members().forEach(member -> commands.add(lookUp(member.args())));
      if (commands.size() * BlockCommands.SMALL_REPLY_BYTES > replyLimit()) {
        throw new CommandException("OOM the transaction has too many replies for the memory free");
      }
      if (!block.watches().stream().allMatch(watch -> context.owns(watch.key()))) {
        throw CommandException.crossesGroups("exec");
      }
      if (!block.watches().stream().allMatch(this::isUnchanged)) {
        return Reply.Nil.ARRAY;
      }
      if (commands.stream().anyMatch(command -> command.is(Flag.DENYOOM))) {
        context.reserve(0);
      }
    } catch (CommandException refusal) {
      throw CommandException.discardsTransaction(refusal);
    }
    int place = placeOfMissingScript();
    return place > 0 ? Scripts.missingAt(place) : runMembers();
  }

  private Command lookUp(Args args) {
    Command command = DataCommands.INNER.lookup(args);
    if (command.gather() != null && !context.ownsAllSlots()) {
      throw CommandException.concernsEveryGroup(command.name(), "a transaction");
    }
    KeyRange keys = command.keys();
    for (int i = keys.firstIn(args); i != 0; i = keys.after(i, args)) {
      if (!context.owns(args.get(i))) {
        throw CommandException.crossesGroups("exec");
      }
    }
    return command;
  }

  private boolean isUnchanged(Block.Watch watch) {
    // This removes the key if its deadline has passed.
    context.keyspace().database(watch.database()).contains(watch.key());
    return context.state().watches().isUnchanged(watch.database(), watch.key(), watch.stamp());
  }

  /** Of the first EVALSHA whose script neither the group nor an earlier member has, or 0. */
  private int placeOfMissingScript() {
    if (context.isInner()
        || block.members().stream().noneMatch(m -> ScriptCommands.lacksScript(context, m.args()))) {
      return 0;
    }
    Set<String> brought = new HashSet<>();
    int place = block.placeOfFirstMember();
    for (int i = 0; i < commands.size(); i++) {
      Args args = block.members().get(i).args();
      switch (commands.get(i).name()) {
        case "eval", "eval_ro" -> brought.add(Scripts.digest(args.get(1)));
        case "script|load" -> brought.add(Scripts.digest(args.get(2)));
        default -> {
          if (ScriptCommands.lacksScript(context, args)
              && !brought.contains(Ascii.toLowerCase(args.get(1).latin1()))) {
            return place;
          }
        }
      }
      place += args.size() + Block.PARTS_OF_MEMBER;
    }
    return 0;
  }

  private Reply runMembers() {
    List<Reply> replies = new ArrayList<>(commands.size());
    boolean hasWritten = false;
    try {
      for (int i = 0; i < commands.size(); i++) {
        Block.Member member = block.members().get(i);
        context.allowOverdraft(hasWritten ? context.limits().overdraftBytes() : 0);
        context.allowScratch(LEAST_REPLY_BYTES);
        // So that a pop whose reply has no room is refused before it takes anything.
        context.restartScratchAt(replyBytes);
        Reply reply = context.runInner(commands.get(i), member.database(), member.args());
        context.releaseScratch();
        if (reply instanceof Reply.Failure failure) {
          if (!hasWritten) {
            return failure;
          }
          reply = new Reply.Refusal("ERR " + failure.detail());
        }
        hasWritten |= commands.get(i).is(Flag.WRITE);
        replies.add(withinLimit(reply));
      }
      return Reply.array(replies);
    } finally {
      context.allowOverdraft(0);
      context.allowScratch(0);
    }
  }

  private long replyLimit() {
    return Math.max(LEAST_REPLY_BYTES, context.limits().transitBytes());
  }

  /** Only a script can give a large reply after the room is gone. */
  private Reply withinLimit(Reply reply) {
    long weight = Reply.weigh(reply);

    if (weight > BlockCommands.SMALL_REPLY_BYTES && replyBytes > replyLimit()) {
      return BlockCommands.DROPPED;
    }
    replyBytes += weight;
    return reply;
  }
}
