package io.redoubt.server.command;

import static java.util.Objects.requireNonNull;

import io.redoubt.proto.slot.Slots;
import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.keyspace.Database;
import io.redoubt.server.keyspace.Keyspace;
import io.redoubt.server.keyspace.WrongTypeException;
import io.redoubt.server.value.Encodings;
import io.redoubt.server.value.StringValue;
import io.redoubt.server.wait.Topic;
import io.redoubt.server.wait.Waiter;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** All that a data command may see. For a write, all of it comes from the log. */
public final class Context {
  public static final Reply AWAITS_EVICTION =
      new Reply.Failure(Reply.Code.TRYAGAIN, "Keys have to be evicted first");

  private static final Reply NOT_OWNED =
      new Reply.Failure(Reply.Code.TRYAGAIN, "The key's slot belongs to another group");

  /** Locks and waiters may take this part of the memory even if keys have filled the store. */
  private static final int SHARE_BESIDE_KEYS = 32;

  /** As for a script's command, in a fenced write, in a transaction that is itself fenced. */
  private static final int MAX_DEPTH = 4;

  private static final long NO_SESSION = 0;

  private final GroupState state;
  private final Keyspace keyspace;
  private final Limits limits;
  private final BitSet slots;
  private final RandomGenerator random;
  private int database;
  private long scratchBytes;
  private long leastScratchBytes;
  private @Nullable LongConsumer meter;
  private long overdraftBytes;
  private long roomWanted;
  private long roomTaken;
  private KeyRange keys = KeyRange.NONE;
  private @Nullable Args args;
  private long session = NO_SESSION;
  private @Nullable Waiter woken;
  private int depth;
  private @Nullable Topic wokenBy;

  /** The command is handed back, and comes again once the leader has made room. */
  private static final class NeedsEviction extends RuntimeException {
    private static final long serialVersionUID = 1;

    NeedsEviction() {
      super(null, null, false, false);
    }
  }

  public Context(GroupState state, Limits limits, BitSet slots, RandomGenerator random) {
    this.slots = slots;
    this.state = state;
    this.keyspace = state.keyspace();
    this.limits = limits;
    this.random = random;
  }

  /** Lets commands wait, in the name of a session. */
  public Context forSession(long id) {
    session = id;
    return this;
  }

  /** For running a parked command again. */
  public Context waking(Waiter waiter, Topic cause) {
    wokenBy = cause;
    woken = waiter;
    return this;
  }

  /** Runs a data command, and turns a refusal into its reply. */
  public Reply run(Command command, int database, Args args) {
    scratchBytes = 0;
    return dispatch(command, database, args);
  }

  /**
   * Runs a data command inside the running one, with which it shares its working space. It never
   * waits. A {@link Reply.Failure} means that it did nothing, and needs keys to be evicted.
   */
  public Reply runInner(Command command, int innerDatabase, Args innerArgs) {
    if (depth == MAX_DEPTH) {
      return new Reply.Refusal("ERR commands are nested too deeply");
    }
    return command.gather() == null
        ? descend(command, innerDatabase, innerArgs)
        : Gathers.alone(command.gather(), innerArgs, part -> descend(command, innerDatabase, part));
  }

  private Reply descend(Command command, int innerDatabase, Args innerArgs) {
    int outerDatabase = database;
    KeyRange outerKeys = keys;
    Args outerArgs = args;
    depth++;
    try {
      return dispatch(command, innerDatabase, innerArgs);
    } finally {
      database = outerDatabase;
      keys = outerKeys;
      args = outerArgs;
      depth--;
    }
  }

  private Reply dispatch(Command command, int database, Args args) {
    this.database = database;
    this.keys = command.keys();
    this.args = args;
    int first = keys.firstIn(args);
    for (int i = first; i != 0; i = keys.after(i, args)) {
      if (!owns(args.get(i))) {
        return i == first && !isInner()
            ? NOT_OWNED
            : CommandException.crossesGroups(command.name()).reply();
      }
    }
    try {
      if (command.is(Flag.DENYOOM)) {
        reserve(0);
      }
      return ((Handler.OnData) command.handler()).run(this, args);
    } catch (CommandException refusal) {
      return refusal.reply();
    } catch (NeedsEviction full) {
      return AWAITS_EVICTION;
    } catch (WrongTypeException wrongType) {
      return new Reply.Refusal(requireNonNull(wrongType.getMessage()));
    }
  }

  /**
   * Parks the running command, which must have changed nothing, and gives what its handler returns.
   * The handler runs again when one of the topics changes. Inside another command it times out.
   */
  public Reply await(List<Topic> topics, long millis, Reply onTimeout) {
    if (isInner()) {
      return onTimeout;
    }
    if (woken != null) {
      return new Reply.Parked(woken.ticket(), millis);
    }
    if (session == NO_SESSION) {
      return onTimeout;
    }
    Args running = requireNonNull(args);
    reserveBesideKeys(Waiter.footprint(running, topics));
    long now = state.clock().now();
    return new Reply.Parked(
        state.waiters().park(session, now, database, running, topics, onTimeout), millis);
  }

  /** The running command, if it was parked and now has its turn. */
  public @Nullable Waiter woken() {
    return woken;
  }

  /** The topic whose change gave the running command its turn, if it was parked. */
  public @Nullable Topic wokenBy() {
    return wokenBy;
  }

  public GroupState state() {
    return state;
  }

  /** The database that the client selected. */
  public Database db() {
    return keyspace.database(database);
  }

  /** The keys in a command's row are checked already. Check any other, such as one SORT makes. */
  public boolean owns(Bytes key) {
    return slots.get(keyspace.slotOf(key));
  }

  /** Whether this is the only group. */
  public boolean ownsAllSlots() {
    return slots.nextClearBit(0) == Slots.COUNT;
  }

  /** Whether the running command is inside another. */
  public boolean isInner() {
    return depth > 0;
  }

  public int databaseNumber() {
    return database;
  }

  public Keyspace keyspace() {
    return keyspace;
  }

  /** Unix milliseconds. Time stands still while a command runs. */
  public long now() {
    return keyspace.now();
  }

  public RandomGenerator random() {
    return random;
  }

  public Encodings encodings() {
    return new Encodings(limits.encodings(), keyspace.hasher());
  }

  /** Whether the last command was refused for the size of its reply or working space. */
  public boolean ranOutOfScratch() {
    return scratchBytes > scratchLimit();
  }

  private long scratchLimit() {
    return Math.max(limits.transitBytes(), leastScratchBytes);
  }

  /** For a command that has begun to write: this much is allowed, whatever sessions hold. */
  public void allowScratch(long bytes) {
    leastScratchBytes = bytes;
  }

  /** Says who pays for {@link #work} from now on, if anyone does. */
  public void meterWork(@Nullable LongConsumer payer) {
    meter = payer;
  }

  /**
   * Counts work that neither the arguments nor the reply show, in a script's instructions. The
   * figure must be the same on every replica. It can end the command, so call it before any change.
   */
  public void work(long steps) {
    if (meter != null) {
      meter.accept(steps);
    }
  }

  /** The most growth for which a command here was handed back. */
  public long roomWanted() {
    return roomWanted;
  }

  /** The most growth that a command here was allowed. */
  public long roomTaken() {
    return roomTaken;
  }

  public Limits limits() {
    return limits;
  }

  /**
   * Refuses with OOM unless the data may grow by this much. A command whose result can be far
   * larger than its arguments, such as SETRANGE or COPY, calls this before it allocates.
   */
  public void reserve(long bytes) {
    if (keyspace.footprint() + bytes <= limits.memoryBytes() + overdraftBytes) {
      roomTaken = Math.max(roomTaken, bytes);
      return;
    }
    // Room that could be made only by evicting the command's own keys would change its result.
    boolean canFit = bytes == 0 || bytes + footprintOfOwnKeys() <= limits.evictionTargetBytes();
    if (!canFit || overdraftBytes > 0 || !keyspace.hasVictimFor(limits.policy())) {
      throw CommandException.outOfMemory();
    }
    roomWanted = Math.max(roomWanted, bytes);
    throw new NeedsEviction();
  }

  /**
   * For a command that has begun to write, and so cannot be handed back. Until this is set to zero
   * again, {@link #reserve} allows so much over the limit, and beyond that refuses with OOM.
   */
  public void allowOverdraft(long bytes) {
    overdraftBytes = bytes;
  }

  /** Whether the group is over its limit, and its leader can evict keys. */
  public boolean needsEviction() {
    return overdraftBytes == 0
        && keyspace.footprint() > limits.memoryBytes()
        && keyspace.hasVictimFor(limits.policy());
  }

  /** Counts this much working space as taken, in place of what was. */
  public void restartScratchAt(long bytes) {
    scratchBytes = bytes;
  }

  /** Gives back the working space taken so far, and returns how much that was. */
  public long releaseScratch() {
    long taken = Math.min(scratchBytes, scratchLimit());
    scratchBytes = 0;
    return taken;
  }

  /** As {@link #reserve}, for a lock or a waiter. Those who empty a full store may need them. */
  public void reserveBesideKeys(long bytes) {
    if (keyspace.footprintBesideKeys() + bytes > limits.memoryBytes() / SHARE_BESIDE_KEYS) {
      reserve(bytes);
    }
  }

  private long footprintOfOwnKeys() {
    Args running = requireNonNull(args);
    Set<Bytes> named = new HashSet<>();
    for (int i = keys.firstIn(running); i != 0; i = keys.after(i, running)) {
      named.add(running.get(i));
    }
    return named.stream().mapToLong(db()::footprint).sum();
  }

  /**
   * Refuses with OOM unless this command may take this much more for its reply or for working
   * space. A full store still allows it, so that reads go on.
   */
  public void reserveScratch(long bytes) {
    scratchBytes += bytes;
    if (ranOutOfScratch()) {
      throw new CommandException(
          "OOM the command needs more than " + scratchLimit() + " bytes for its reply");
    }
  }

  /**
   * An element of a collection, or nil, as part of a reply. It can refuse, as {@link #bulk} can.
   */
  public Reply element(@Nullable Bytes element) {
    reserveScratch(2L * Reply.OVERHEAD_BYTES + (element == null ? 0 : element.length()));
    // A reply that a session keeps must not keep a whole old version of the collection alive.
    return Reply.bulk(element != null && keyspace.isApplying() ? element.copy() : element);
  }

  /** A string, or nil, as a reply. It can refuse, so call it before any change. */
  public Reply bulk(@Nullable StringValue value) {
    if (value == null) {
      return Reply.NIL;
    }
    reserveScratch(value.footprint());
    return new Reply.Bulk(value.bytes());
  }
}
