package io.redoubt.server.resp;

import static io.redoubt.server.pubsub.BrokerCommands.publishes;
import static java.util.Objects.requireNonNull;

import io.redoubt.proto.origin.Lane;
import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.Command;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Flag;
import io.redoubt.server.command.Handler;
import io.redoubt.server.command.block.BlockCommands;
import io.redoubt.server.command.key.DatabaseCommands;
import io.redoubt.server.metrics.CommandStats.Counters;
import io.redoubt.server.shard.Store;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts one connection's commands in the order sent, and gives out their replies in that order.
 *
 * <p>Commands with keys overlap, and their lane keeps them in order. So does a run of PUBLISHes.
 * Fast commands that touch no data, such as SELECT, act at once. Any other command runs alone, as
 * does a read from the local replica, and nothing follows one that may wait.
 */
final class Pipeline {
  private static final Logger LOG = LoggerFactory.getLogger(Pipeline.class);

  private final Backend backend;
  private final Session session;
  private final RequestParser parser;
  private final Output output;
  private final Runnable onReply;
  private final Lane lane;
  private final BufferBudget.Account account;
  private final Queue<Turn> unanswered = new ArrayDeque<>(2);
  private final Window window = new Window();
  private final Stopwatch stopwatch;
  private final Tally tally;
  private boolean runningAlone;

  private boolean clientGone;
  private @Nullable Command last;
  private int started;

  /** If the command that is starting is an EXEC, what its block holds until it is answered. */
  private long blockBytes;

  /** A command's place in the order of replies. The only object here that other threads touch. */
  private final class Turn implements Consumer<Reply> {
    // As they were when the command started.
    final boolean resp3 = session.resp3;
    final boolean wanted = session.takeReplyTurn();

    final @Nullable Counters counters = tally.take();
    final long bytes;
    volatile @Nullable Reply reply;

    // Only for a command that is timed until this reply.
    @Nullable Command command;
    @Nullable Args args;
    long startNanos;

    Turn(long bytes) {
      this.bytes = bytes;
    }

    @Override
    public void accept(Reply answer) {
      if (isUncertain(answer)) {
        // Before the lane can start a later command, which might overtake this one.
        lane.close();
      }
      reply = answer;
      onReply.run();
    }
  }

  /** {@code onReply} runs on any thread, and should lead to a call of {@link #collectReplies}. */
  Pipeline(
      Backend backend, Session session, RequestParser parser, Output output, Runnable onReply) {
    this.backend = backend;
    this.session = session;
    this.parser = parser;
    this.output = output;
    this.onReply = onReply;
    lane = backend.store().newLane();
    account = backend.budget().open();
    stopwatch = new Stopwatch(backend.activity(), session);
    tally = new Tally(backend.activity().commands());
  }

  /** Whether every command that was started has been answered. */
  boolean isIdle() {
    return unanswered.isEmpty();
  }

  /** Whether the next command has to wait for a reply. */
  boolean isFull() {
    return !isIdle()
        && (runningAlone
            || unanswered.size() >= window.commands()
            || account.used() >= Window.MAX_BYTES
            || (account.used() > BufferBudget.FREE_BYTES && backend.budget().isCrowded()));
  }

  /** Whether a command may be waiting, which need not end by itself. */
  boolean isBlocked() {
    return session.blockage != null;
  }

  /** The client has hung up. A command that would wait for it ends, and the session with it. */
  void stopWaiting() {
    Blockage waiting = session.blockage;
    if (waiting != null && !clientGone) {
      clientGone = true;
      waiting.stopWaiting();
    }
  }

  /**
   * Moves the replies whose turn has come to the output, and then any published messages. Those
   * wait for a running command's reply, since the command may have published them.
   */
  void collectReplies() {
    int before = unanswered.size();
    collectTurns();
    if (session.subscriber.isSubscribed()
        && !session.isEnding()
        && (isIdle() || isBlocked() || unanswered.size() < before)) {
      SubscribeCommands.forwardMessages(session, output);
    }
  }

  private void collectTurns() {
    stopwatch.newRound();
    for (Turn turn = unanswered.peek(); turn != null; turn = unanswered.peek()) {
      Reply reply = turn.reply;
      if (reply == null) {
        return;
      }
      unanswered.remove();
      account.release(turn.bytes);
      window.learnFrom(reply);
      tally.replied(turn.counters, reply);
      if (turn.command != null && turn.args != null) {
        stopwatch.answered(turn.command, turn.args, turn.startNanos);
      }
      if (clientGone && unanswered.isEmpty() && reply instanceof Reply.Nil) {
        session.end();
      } else if (turn.wanted) {
        output.add(reply, turn.resp3);
      }
      if (isUncertain(reply)) {
        session.end();
        unanswered.clear();
      }
    }
    runningAlone = false;
    if (isBlocked()) {
      session.blockage = null;
    }
    clientGone = false;
  }

  /** Takes up the next request, unless the pipeline is full. False if there is none yet. */
  boolean startNext() {
    try {
      blockBytes = 0;
      Args args = peek();
      if (args == null) {
        return false;
      }
      start(args);
    } catch (CommandException refusal) {
      answer(refusal.reply());
    } catch (ProtocolException malformed) {
      answer(malformed.reply());
      session.end();
    }
    return true;
  }

  private @Nullable Args peek() throws ProtocolException {
    try {
      return parser.peek(session.authenticated);
    } catch (CommandException noRoom) {
      session.transaction.commandRefused();
      throw noRoom;
    }
  }

  /** Tells CLIENT LIST and INFO what has happened since the last call. */
  void publishStatistics() {
    if (started > 0) {
      backend.clients().commands.add(started);
      started = 0;
      stopwatch.publish();
      tally.publish();
      session.lastCommand = requireNonNull(last).name();
    }
  }

  void close() {
    account.close();
  }

  private void start(Args args) {
    if (args.get(0).is("post") || args.get(0).is("host:")) {
      // A web page can make a browser send this, with commands in the body.
      LOG.debug("Closing the connection from {}, which speaks HTTP", session.address);
      session.kill();
      return;
    }
    Transaction transaction = session.transaction;
    Command command;
    try {
      command = backend.table().lookup(args);
      if (!session.authenticated && !command.is(Flag.NO_AUTH)) {
        throw new CommandException("NOAUTH Authentication required.");
      }
      Reply inSubscribedMode = SubscribeCommands.intercept(session, command, args);
      if (inSubscribedMode != null) {
        answer(inSubscribedMode);
        return;
      }
      if (transaction.queues(command)) {
        backend.reach().check(command, args, false);
        // A command that is still under way may make room.
        if (command.is(Flag.DENYOOM) && isIdle() && backend.store().isKnownFull(command, args)) {
          throw CommandException.outOfMemory();
        }
        answer(transaction.queue(command, args));
        return;
      }
    } catch (CommandException refusal) {
      tally.reject(backend.table().find(args));
      throw transaction.refused(args, refusal);
    }
    boolean isExec = transaction.isOpen() && command.name().equals(TransactionCommands.EXEC);
    blockBytes = isExec ? transaction.bytes() : 0;
    if (!isIdle() && last != null && publishes(command) != publishes(last)) {
      // Messages take no lane, so they keep their order only among themselves.
      runningAlone = true;
    } else if (isExec && transaction.isAllForGroup()) {
      // As one command of the lane, so that pipelined transactions overlap.
      run(BlockCommands.EXEC, transaction.take().block().toArgs());
    } else {
      run(command, args);
    }
  }

  private void run(Command command, Args args) {
    Handler handler = command.handler();
    boolean hasKeys = handler instanceof Handler.OnData && command.gather() == null;
    // A watch says nothing of a write that came before it, and that a replica may still lack.
    boolean fromReplica =
        session.readOnly && command.is(Flag.READONLY) && !session.transaction.isWatching();
    boolean overlaps =
        !fromReplica && (hasKeys || (command.is(Flag.FAST) && command.gather() == null));
    if (!overlaps && !isIdle()) {
      runningAlone = true;
      return;
    }
    last = command;
    started++;
    stopwatch.start(command, args);
    tally.start(command);
    if (hasKeys) {
      backend.reach().check(command, args, fromReplica);
      if (fromReplica) {
        await(command, args, backend.store().readReplica(command, session.database, args));
      } else {
        submit(command, args);
      }
    } else if (handler instanceof WaitCommand wait && wait.delayMillis(args) > 0) {
      block(answer -> wait.answerLater(args, answer), reply -> true);
    } else if (handler instanceof OnConnection onConnection) {
      session.lastCommand = command.name();
      answer(onConnection.run(session, args));
    } else if (handler instanceof OnConnectionLater later) {
      await(command, args, later.run(session, args));
    } else if (handler instanceof Handler.OnNode onNode) {
      await(command, args, onNode.run(args));
    } else if (DatabaseCommands.listsKeys(command)) {
      IntPredicate groups = backend.reach().listedGroups(fromReplica);
      await(
          command,
          args,
          backend.store().gather(command, session.database, args, groups, fromReplica));
    } else {
      await(command, args, backend.store().gather(command, session.database, args));
    }
  }

  private void submit(Command command, Args args) {
    Reply reply =
        isIdle() && command.maySkipLog()
            ? backend.store().tryRead(command, session.database, args)
            : null;
    if (reply != null) {
      answer(reply);
    } else if (command.mayWait(args)) {
      block(
          answer -> backend.store().submit(lane, command, session.database, args, answer),
          Reply.Nil.class::isInstance);
    } else {
      backend.store().submit(lane, command, session.database, args, handOn(command, args));
    }
  }

  /** A command that may wait is not timed, since it is slow by its client's choice. */
  private void block(Function<Consumer<Reply>, Store.Submitted> start, Predicate<Reply> isTimeout) {
    var unused = stopwatch.handOn();
    session.blockage = new Blockage(start, isTimeout, takeTurn());
    runningAlone = true;
  }

  private void await(Command command, Args args, CompletableFuture<Reply> future) {
    Reply now = future.isCompletedExceptionally() ? null : future.getNow(null);
    if (now != null && !isUncertain(now)) {
      answer(now);
    } else {
      runningAlone = !publishes(command);
      var unused =
          future.exceptionally(CommandException::replyFor).thenAccept(handOn(command, args));
    }
  }

  private void answer(Reply reply) {
    stopwatch.answeredAtOnce();
    if (!isIdle()) {
      takeTurn().reply = reply;
      return;
    }
    parser.consume();
    tally.replied(tally.take(), reply);
    if (session.takeReplyTurn() || reply instanceof Reply.Pushes) {
      output.add(reply, session.resp3);
    }
  }

  private Turn handOn(Command command, Args args) {
    Turn turn = takeTurn();
    turn.startNanos = stopwatch.handOn();
    turn.command = command;
    turn.args = args;
    return turn;
  }

  private Turn takeTurn() {
    Turn turn = new Turn(parser.consume() + blockBytes);
    account.take(turn.bytes);
    unanswered.add(turn);
    return turn;
  }

  private static boolean isUncertain(Reply reply) {
    return reply instanceof Reply.Failure failure && failure.code() == Reply.Code.UNCERTAIN;
  }
}
