package io.redoubt.server.machine;

import io.redoubt.proto.origin.Answer;
import io.redoubt.proto.origin.Request;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Invocation;
import io.redoubt.proto.wire.MalformedException;
import io.redoubt.proto.wire.Packer;
import io.redoubt.proto.wire.Reply;
import io.redoubt.proto.wire.Unpacker;
import io.redoubt.server.channel.Message;
import io.redoubt.server.command.Context;
import io.redoubt.server.command.GroupState;
import io.redoubt.server.command.Limits;
import io.redoubt.server.keyspace.Changes;
import io.redoubt.server.keyspace.Database;
import io.redoubt.server.keyspace.Keyspace;
import io.redoubt.server.lock.LockTable;
import io.redoubt.server.script.ScriptStore;
import io.redoubt.server.value.SipHash;
import io.redoubt.server.wait.Topic;
import io.redoubt.server.wait.Waiter;
import io.redoubt.server.wait.Waiters;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The state of one data group. Whatever a write can observe is a function of the log alone, also
 * after a restore. The group's lock guards this class.
 */
public final class Machine {
  /** A reply of this size is allowed however much the sessions hold. */
  private static final long MIN_REPLY_BYTES = 64 << 10;

  private static final long RETRY_MILLIS = 50;

  private static final Answer DONE = new Answer.Replies(List.of());

  private final GroupState state;
  private final Keyspace keyspace;
  private final Eviction eviction;
  private final Sessions sessions;
  private final Wakeups wakeups;
  private GroupConfig config = GroupConfig.NONE;
  private Reader reader;
  private RandomGenerator random = new SeededRandom(0);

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
    this.state = GroupState.around(keyspace);
    this.eviction = new Eviction(keyspace);
    this.sessions = new Sessions(state.waiters());
    this.wakeups = new Wakeups(state, sessions, this::runAgain);
    this.reader = new Reader(state, config);
  }

  public Reader reader() {
    return reader;
  }

  public Waiters waiters() {
    return state.waiters();
  }

  public LockTable locks() {
    return state.locks();
  }

  public ScriptStore scripts() {
    return state.scripts();
  }

  /** The backups that the last entry captured. */
  public List<Long> capturedBackups() {
    return state.pause().captured();
  }

  /** That of the last entry. */
  public long term() {
    return state.clock().term();
  }

  /** When the group needs an entry even if it is quiet, on the monotonic clock of its leader. */
  public long nextAlarm() {
    long retry =
        waiters().hasPostponed()
            ? state.clock().onLeader(state.clock().now() + RETRY_MILLIS)
            : Long.MAX_VALUE;
    return Math.min(retry, locks().nextExpiryOnLeader());
  }

  /** The sessions that got letters since the last call. */
  public Set<Long> takePosted() {
    return sessions.takePosted();
  }

  /** The messages that were published since the last call. */
  public List<Message> takePublished() {
    return state.outbox().take();
  }

  /** A session's next letters, as tickets and replies in turn, or null if it has ended. */
  public @Nullable List<Reply> lettersTo(long session, long heard) {
    return sessions.lettersTo(session, heard);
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

  /** Whether it is over its limit with nothing to evict, and so refuses what could add data. */
  public boolean isFull() {
    Limits limits = config.limits();
    return keyspace().footprint() > limits.memoryBytes()
        && !keyspace().hasVictimFor(limits.policy());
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
    random = new SeededRandom(entry.seed());
    if (state.clock().advance(entry.term(), entry.monotonicMillis())) {
      state.waiters().callRoll();
    }
    state.pause().beginEntry();
    state.waiters().signalPostponed();
    state.locks().expire();
    state.watches().expire(state.clock().now());
    wakeups.serve();
    List<Answer> answers = new ArrayList<>(entry.steps().size());
    for (Step step : entry.steps()) {
      answers.add(step instanceof Step.FromOrigin from ? serve(from.request()) : keepHouse(step));
      wakeups.serve();
    }
    keyspace.end();
    return answers;
  }

  private Answer serve(Request request) {
    if (request instanceof Request.Write batch) {
      return write(batch);
    }
    if (request instanceof Request.Open open) {
      sessions.close(open.replaces());
      return sessions.open(keyspace.now(), random);
    }
    sessions.close(((Request.Close) request).session());
    return DONE;
  }

  private Answer write(Request.Write batch) {
    if (sessions.confirm(batch)) {
      batch.news().cancels().forEach(ticket -> wakeups.cancel(batch.session(), ticket));
      state.waiters().signalPostponed();
      wakeups.serve();
    }
    Context context = newContext().forSession(batch.session());
    Answer answer =
        sessions.write(batch, keyspace.now(), room(), (commands, i) -> run(context, commands, i));
    eviction.batchRan(context);
    sessions.shedAbove(config.limits().transitBytes() * 3 / 2 + 2 * Sessions.MAX_KEPT_WEIGHT);
    return answer;
  }

  private Reply run(Context context, List<Invocation> commands, int index) {
    Runner.prefetch(keyspace, commands, index);
    Invocation invocation = commands.get(index);
    if (state.pause().isInForce() && BackupCommands.waitsOutPause(invocation.args())) {
      return BackupCommands.PAUSED;
    }
    Reply reply = Runner.run(context, invocation.database(), invocation.args());
    wakeups.serve();
    return reply;
  }

  /**
   * A pop keeps its place through a backup's pause, an eviction, and a time when sessions hold too
   * many replies. Its letter never takes them over the limit past which a session is ended.
   */
  private @Nullable Reply runAgain(Waiter waiter, Topic cause) {
    if (!cause.kind().isOfKey()) {
      return Runner.run(newContext().waking(waiter, cause), waiter.database(), waiter.args());
    }
    if (state.pause().isInForce()) {
      return null;
    }
    boolean crowded = sessions.weight() > config.limits().transitBytes() / 2;
    Limits limits = crowded ? config.limits().withTransitBytes(room()) : config.limits();
    Context context = new Context(state, limits, config.slots(), random).waking(waiter, cause);
    Reply reply = Runner.run(context, waiter.database(), waiter.args());
    boolean later = reply.equals(Context.AWAITS_EVICTION) || (crowded && context.ranOutOfScratch());
    return later ? null : reply;
  }

  private Context newContext() {
    Limits limits = config.limits().withTransitBytes(Math.max(room(), MIN_REPLY_BYTES));
    return new Context(state, limits, config.slots(), random);
  }

  /** What sessions may still hold. */
  private long room() {
    return config.limits().transitBytes() - sessions.weight();
  }

  private void configure(GroupConfig next) {
    config = next;
    keyspace.publishEvents(next.events(), state.outbox()::add);
    reader = new Reader(state, next);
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
    } else if (step instanceof Step.Attend attend) {
      sessions.attend(attend.session(), attend.present(), keyspace.now());
    } else if (step instanceof Step.Configure configure
        && configure.config().version() > config.version()) {
      configure(configure.config());
    }
    return DONE;
  }

  public Capture capture() {
    Changes changes = keyspace.takeChanges();
    Consumer<Consumer<Bytes>> besideKeys = state.capture();
    List<Session> sessionCopies = sessions.copies();
    Packer out = new Packer(4096).varint(keyspace.logIndex()).varint(keyspace.logTime());
    changes.layout().storeIds().forEach(out::varint);
    out.varint(changes.layout().lastId()).varint(changes.layout().keys());
    config.packInto(out);
    return new Capture(
        changes,
        parts -> {
          parts.accept(out.toBytes());
          besideKeys.accept(parts);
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
    machine.state.restore(rest);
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
