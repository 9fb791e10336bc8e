package io.redoubt.server.command;

import com.google.common.base.Splitter;
import io.redoubt.proto.slot.Slots;
import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.keyspace.Keyspace;
import io.redoubt.server.value.SipHash;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;

/** Groups with no log behind them. The test sets the time. */
public final class TestGroups implements Gather.Groups {
  public static final int MAX_STRING_BYTES = 512 << 20;
  private static final Limits ROOMY = new Limits(0, 1L << 30, 1 << 20, MAX_STRING_BYTES);

  private final List<Context> groups = new ArrayList<>();
  private long logIndex;
  private long now = 1_000_000;

  public TestGroups(int count) {
    this(count, ROOMY);
  }

  public TestGroups(int count, Limits limits) {
    for (int i = 0; i < count; i++) {
      Keyspace keyspace = new Keyspace(new SipHash(1, 2), Keyspace.Layout.EMPTY);
      BitSet slots = new BitSet();
      slots.set(0, Slots.COUNT);
      groups.add(new Context(GroupState.around(keyspace), limits, slots, new SplittableRandom(i)));
    }
  }

  public static Args args(String line) {
    return Args.ofText(Splitter.on(' ').splitToList(line).toArray(String[]::new));
  }

  public static List<Reply> items(Reply aggregate) {
    return ((Reply.Aggregate) aggregate).items();
  }

  public static Bytes bytes(Reply bulk) {
    return ((Reply.Bulk) bulk).bytes();
  }

  public void advance(long millis) {
    now += millis;
  }

  public Keyspace keyspace(int group) {
    return groups.get(group).keyspace();
  }

  /** Runs a command with keys in the first group, and gathers any other. */
  public Reply call(String line) {
    Args args = args(line);
    Gather gather = DataCommands.TABLE.lookup(args).gather();
    return (gather == null ? run(0, args) : gather.run(this, args)).join();
  }

  /** As {@link #call(String)}, with a last argument that need not be text. */
  public Reply call(String start, Bytes last) {
    Args args = args(start + " _");
    return run(0, args.with(args.size() - 1, last)).join();
  }

  @Override
  public int count() {
    return groups.size();
  }

  @Override
  public CompletableFuture<Reply> run(int group, Args args) {
    Command command = DataCommands.TABLE.lookup(args);
    keyspace(group).beginEntry(++logIndex, now);
    if (!command.is(Flag.WRITE)) {
      keyspace(group).beginRead(() -> now);
    }
    Reply reply = groups.get(group).run(command, 0, args);
    keyspace(group).end();
    return CompletableFuture.completedFuture(reply);
  }
}
