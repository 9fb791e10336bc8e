package io.redoubt.server.resp;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Block;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Invocation;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.Command;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Handler;
import io.redoubt.server.value.Decimals;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a connection has watched, and queued since MULTI. No group knows of the queue before EXEC,
 * so a failover cannot lose part of it, and DISCARD needs no leader. The event loop only.
 */
final class Transaction {
  private static final Reply QUEUED = new Reply.Status("QUEUED");
  private static final Set<String> NEVER_QUEUED =
      Set.of("multi", "exec", "discard", "watch", "quit", "reset");
  private static final Set<String> FORBIDDEN = Set.of("save", "shutdown");
  private static final int PART_OVERHEAD_BYTES = 64;

  private Map<Watched, Long> stamps = new LinkedHashMap<>();
  private List<Queued> queue = new ArrayList<>();
  private boolean open;
  private boolean refusedCommand;
  private int database;
  private long parts;
  private long bytes;

  /** For CLIENT LIST, on any thread: the commands queued, or -1 outside MULTI. */
  volatile int queued = -1;

  private record Watched(int database, Bytes key) {}

  /** A command, and the database that will be selected when it runs. */
  record Queued(Command command, int database, Args args) {
    boolean runsInGroup() {
      return command.handler() instanceof Handler.OnData;
    }
  }

  /** All the queued commands, and the block of those that a group runs. */
  record Taken(List<Queued> commands, Block block) {}

  boolean isOpen() {
    return open;
  }

  boolean hasRefusedCommand() {
    return refusedCommand;
  }

  long bytes() {
    return bytes;
  }

  void begin(int selected) {
    open = true;
    database = selected;
    queued = 0;
  }

  boolean queues(Command command) {
    return open && !NEVER_QUEUED.contains(command.name());
  }

  Reply queue(Command command, Args args) {
    if (FORBIDDEN.contains(command.name())) {
      throw new CommandException("ERR Command not allowed inside a transaction");
    }
    if (!refusedCommand) {
      grow(Block.PARTS_OF_MEMBER + args.size(), args.packedSize());
      queue.add(new Queued(command, database, args));
      queued = queue.size();
      if (command.name().equals("select")) {
        long number = Decimals.parseLong(args.get(1)).orElse(-1);
        database = number >= 0 && number < Invocation.DATABASES ? (int) number : database;
      }
    }
    return QUEUED;
  }

  /** A command was refused before it could be queued, so none may run. Gives the error to send. */
  CommandException refused(Args args, CommandException refusal) {
    if (args.get(0).is(TransactionCommands.EXEC)) {
      reset();
      return CommandException.discardsTransaction(refusal);
    }
    commandRefused();
    return refusal;
  }

  void commandRefused() {
    refusedCommand |= open;
  }

  boolean isWatching() {
    return !stamps.isEmpty();
  }

  /** False if the key is watched already. Until {@link #stamp}, EXEC takes it as changed. */
  boolean watch(int selected, Bytes key) {
    if (stamps.containsKey(new Watched(selected, key))) {
      return false;
    }
    grow(Block.PARTS_OF_WATCH, key.length());
    stamp(selected, key.copy(), 0);
    return true;
  }

  void stamp(int selected, Bytes key, long stamp) {
    stamps.put(new Watched(selected, key), stamp);
  }

  private void grow(long moreParts, long moreBytes) {
    long charged = moreBytes + PART_OVERHEAD_BYTES * moreParts;
    if (Block.HEAD_PARTS + parts + moreParts > Invocation.MAX_ARGS
        || bytes + charged >= Invocation.MAX_COMMAND_BYTES) {
      throw new CommandException(
          "ERR a transaction may have %d parts and %d bytes at most"
              .formatted(Invocation.MAX_ARGS, Invocation.MAX_COMMAND_BYTES));
    }
    parts += moreParts;
    bytes += charged;
  }

  /** Whether EXEC would be one command to one group, and nothing else. */
  boolean isAllForGroup() {
    return open
        && !refusedCommand
        && !queue.isEmpty()
        && queue.stream().allMatch(Queued::runsInGroup);
  }

  /** Ends the transaction, and gives what it held. */
  Taken take() {
    List<Block.Watch> watches = new ArrayList<>();
    stamps.forEach((key, stamp) -> watches.add(new Block.Watch(key.database(), key.key(), stamp)));
    Bytes route = watches.isEmpty() ? null : watches.get(0).key();
    List<Block.Member> members = new ArrayList<>();
    for (Queued next : queue) {
      if (next.runsInGroup()) {
        members.add(new Block.Member(next.database(), next.args()));
        int key = next.command().keys().firstIn(next.args());
        route = route == null && key > 0 ? next.args().get(key) : route;
      }
    }
    Taken taken = new Taken(queue, new Block(route, watches, members));
    reset();
    return taken;
  }

  /** Forgets the watched keys too. */
  void reset() {
    stamps = new LinkedHashMap<>();
    queue = new ArrayList<>();
    open = false;
    refusedCommand = false;
    parts = 0;
    bytes = 0;
    queued = -1;
  }
}
