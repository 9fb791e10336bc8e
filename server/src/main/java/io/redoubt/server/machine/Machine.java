package io.redoubt.server.machine;

import io.redoubt.proto.origin.Answer;
import io.redoubt.proto.origin.Request;
import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Invocation;
import io.redoubt.proto.wire.MalformedException;
import io.redoubt.proto.wire.Packer;
import io.redoubt.proto.wire.Reply;
import io.redoubt.proto.wire.Unpacker;
import io.redoubt.server.command.Command;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.CommandTable;
import io.redoubt.server.command.Context;
import io.redoubt.server.command.DataCommands;
import io.redoubt.server.command.Flag;
import io.redoubt.server.command.KeyRange;
import io.redoubt.server.command.Limits;
import io.redoubt.server.keyspace.AheadOfLogException;
import io.redoubt.server.keyspace.Changes;
import io.redoubt.server.keyspace.Database;
import io.redoubt.server.keyspace.Keyspace;
import io.redoubt.server.value.SipHash;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The state of one data group. Whatever a write can observe is a function of the log alone, also
 * after a restore. The group's lock guards this class.
 */
public final class Machine {
  private static final Logger LOG = LoggerFactory.getLogger(Machine.class);

  /** A reply of this size is allowed however much the sessions hold. */
  private static final long MIN_REPLY_BYTES = 64 << 10;

  /** Making a larger reply would hold up an I/O thread, and with it other clients or peers. */
  private static final long MAX_IO_THREAD_REPLY_BYTES = 2 << 20;

  private static final CommandTable COMMANDS =
      new CommandTable(
          Stream.concat(DataCommands.TABLE.rows().stream(), Stream.of(GroupReport.COMMAND))
              .toList());
  private static final Answer DONE = new Answer.Replies(List.of());
  private static final Reply NOT_OWNED =
      new Reply.Failure(Reply.Code.TRYAGAIN, "The key's slot belongs to another group");

  private final Keyspace keyspace;
  private final Eviction eviction;
  private final Sessions sessions = new Sessions();
  private GroupConfig config = GroupConfig.NONE;
  private Limits ioThreadLimits = config.limits();

  /**
   * The machine at one moment, for another thread to write out.
   *
   * @param keys what changed since the last capture
   * @param rest gives all other state, whole, as a sequence of parts
   */
  public record Capture(Changes keys, Consumer<Consumer<Bytes>> rest) {}

  public Machine(SipHash hasher) {
    this(new Keyspace(hasher, Keyspace.Layout.EMPTY));
  }

  private Machine(Keyspace keyspace) {
    this.keyspace = keyspace;
    this.eviction = new Eviction(keyspace);
  }

  public Keyspace keyspace() {
    return keyspace;
  }

  public long configVersion() {
    return config.version();
  }

  /** Whether a leader should log {@link #planEviction}. */
  public boolean needsEviction() {
    return eviction.isNeeded(config.limits());
  }

  public Step.Evict planEviction() {
    return eviction.plan(config.limits());
  }

  public boolean hasSessionsUsedBefore(long time) {
    return !sessions.usedBefore(time).isEmpty();
  }

  /** Gives an answer for each step. No input makes it throw. */
  public List<Answer> apply(long index, LogEntry entry) {
    keyspace.beginEntry(index, Math.max(keyspace.logTime(), entry.time()));
    RandomGenerator random = new SeededRandom(entry.seed());
    List<Answer> answers = new ArrayList<>(entry.steps().size());
    for (Step step : entry.steps()) {
      answers.add(
          step instanceof Step.FromOrigin from ? serve(from.request(), random) : keepHouse(step));
    }
    keyspace.end();
    return answers;
  }

  private Answer serve(Request request, RandomGenerator random) {
    if (request instanceof Request.Write batch) {
      sessions.confirm(batch);
      long room = config.limits().transitBytes() - sessions.weight();
      Context context =
          new Context(
              keyspace,
              config.limits().withTransitBytes(Math.max(room, MIN_REPLY_BYTES)),
              config.slots(),
              random);
      Answer answer =
          sessions.write(batch, keyspace.now(), room, (commands, i) -> run(context, commands, i));
      eviction.batchRan(context);
      sessions.shedAbove(config.limits().transitBytes() * 3 / 2 + 2 * Sessions.MAX_KEPT_WEIGHT);
      return answer;
    }
    if (request instanceof Request.Open open) {
      sessions.close(open.replaces());
      return sessions.open(keyspace.now(), random);
    }
    sessions.close(((Request.Close) request).session());
    return DONE;
  }

  private void configure(GroupConfig next) {
    config = next;
    ioThreadLimits =
        next.limits()
            .withTransitBytes(Math.min(next.limits().transitBytes(), MAX_IO_THREAD_REPLY_BYTES));
  }

  private Answer keepHouse(Step step) {
    if (step instanceof Step.Expire expire) {
      expire
          .keys()
          .forEach(key -> keyspace.database(key.database()).removeExpiredAt(key.position()));
    } else if (step instanceof Step.Evict evict) {
      eviction.apply(evict, config.limits());
    } else if (step instanceof Step.EndIdleSessions idle) {
      sessions.usedBefore(idle.usedBefore()).forEach(sessions::close);
    } else if (step instanceof Step.Configure configure
        && configure.config().version() > config.version()) {
      configure(configure.config());
    }
    return DONE;
  }

  /** Runs one read on an I/O thread, or gives null if it needs the log or a worker. */
  public @Nullable Reply read(
      Command command, int database, Args args, LongSupplier now, RandomGenerator random) {
    keyspace.beginRead(now);
    try {
      Context context = new Context(keyspace, ioThreadLimits, config.slots(), random);
      Reply reply = run(context, command, database, args);
      return context.ranOutOfScratch() ? null : reply;
    } catch (AheadOfLogException e) {
      return null;
    } finally {
      keyspace.end();
    }
  }

  /** Takes a batch as far as it can go. */
  public ReadBatch.Progress read(
      ReadBatch batch, LongSupplier now, RandomGenerator random, boolean onlyFast) {
    keyspace.beginRead(now);
    Context context =
        new Context(keyspace, onlyFast ? ioThreadLimits : config.limits(), config.slots(), random);
    try {
      while (!batch.isDone()) {
        prefetch(batch.commands(), batch.answered());
        Reply reply = read(context, batch.commands().get(batch.answered()), onlyFast);
        if (reply == null || (onlyFast && context.ranOutOfScratch())) {
          return ReadBatch.Progress.NEEDS_WORKER;
        }
        batch.add(reply);
      }
      return ReadBatch.Progress.DONE;
    } catch (AheadOfLogException e) {
      return ReadBatch.Progress.NEEDS_LOG;
    } finally {
      keyspace.end();
    }
  }

  private @Nullable Reply read(Context context, Invocation invocation, boolean onlyFast) {
    try {
      Command command = COMMANDS.lookup(invocation.args());
      if (command.is(Flag.WRITE)) {
        return new Reply.Refusal("ERR '" + command.name() + "' writes, so it needs a session");
      }
      return onlyFast && !command.is(Flag.FAST)
          ? null
          : run(context, command, invocation.database(), invocation.args());
    } catch (CommandException refusal) {
      return refusal.reply();
    }
  }

  private void prefetch(List<Invocation> commands, int next) {
    if (next % Keyspace.PREFETCH_COMMANDS == 0) {
      keyspace.prefetch(commands, next);
    }
  }

  private Reply run(Context context, List<Invocation> commands, int index) {
    prefetch(commands, index);
    Invocation invocation = commands.get(index);
    try {
      return run(
          context, COMMANDS.lookup(invocation.args()), invocation.database(), invocation.args());
    } catch (CommandException refusal) {
      return refusal.reply();
    }
  }

  private Reply run(Context context, Command command, int database, Args args) {
    KeyRange keys = command.keys();
    int first = keys.firstIn(args);
    for (int i = first; i != 0; i = keys.after(i, args)) {
      if (!context.owns(args.get(i))) {
        return i == first ? NOT_OWNED : CommandException.crossesGroups(command.name()).reply();
      }
    }
    try {
      return context.run(command, database, args);
    } catch (AheadOfLogException e) {
      throw e;
    } catch (RuntimeException bug) {
      // Every replica meets the same exception, also at each replay, so stopping would stop them
      // all.
      // An Error, such as running out of memory, is this replica's alone, and does stop it.
      LOG.error("The command '{}' failed", command.name(), bug);
      return new Reply.Refusal(
          "ERR internal error in '" + command.name() + "'; see the server's log");
    }
  }

  public Capture capture() {
    Changes changes = keyspace.takeChanges();
    List<Session> sessionCopies = sessions.copies();
    Packer out = new Packer(4096).varint(keyspace.logIndex()).varint(keyspace.logTime());
    changes.layout().storeIds().forEach(out::varint);
    out.varint(changes.layout().lastId()).varint(changes.layout().keys());
    config.packInto(out);
    return new Capture(
        changes,
        parts -> {
          parts.accept(out.toBytes());
          sessionCopies.forEach(session -> session.save(parts));
        });
  }

  /**
   * Rebuilds a machine from a snapshot.
   *
   * @param rest from {@link Capture#rest}
   * @param loadKeys fills a database from the store with the given id
   */
  public static Machine restore(
      SipHash hasher, Iterator<Bytes> rest, BiConsumer<Database, Long> loadKeys) {
    Unpacker in = new Unpacker(rest.next());
    long index = in.varint();
    long time = in.varint();
    List<Long> storeIds = Stream.generate(in::varint).limit(Invocation.DATABASES).toList();
    Keyspace.Layout layout = new Keyspace.Layout(storeIds, in.varint(), in.varint());
    Machine machine = new Machine(new Keyspace(hasher, layout));
    machine.configure(GroupConfig.unpack(in));
    while (rest.hasNext()) {
      machine.sessions.add(Session.restore(rest));
    }
    machine.keyspace.beginEntry(index, time);
    for (int number = 0; number < storeIds.size(); number++) {
      loadKeys.accept(machine.keyspace.database(number), storeIds.get(number));
    }
    machine.keyspace.markRestored();
    if (machine.keyspace.size() != layout.keys()) {
      throw new MalformedException(
          "the snapshot has " + machine.keyspace.size() + " keys, not " + layout.keys());
    }
    return machine;
  }
}
