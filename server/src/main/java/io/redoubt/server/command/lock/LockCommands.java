package io.redoubt.server.command.lock;

import static io.redoubt.server.command.Family.atLeast;
import static io.redoubt.server.command.Family.exactly;
import static io.redoubt.server.command.Flag.BLOCKING;
import static io.redoubt.server.command.Flag.FAST;
import static io.redoubt.server.command.Flag.READONLY;
import static io.redoubt.server.command.KeyRange.FIRST;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Reply;
import io.redoubt.proto.wire.Scripts;
import io.redoubt.server.command.Command;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Context;
import io.redoubt.server.command.DataCommands;
import io.redoubt.server.command.Family;
import io.redoubt.server.command.Flag;
import io.redoubt.server.command.Handler;
import io.redoubt.server.command.Parse;
import io.redoubt.server.command.script.ScriptCommands;
import io.redoubt.server.lock.Hold;
import io.redoubt.server.lock.LockTable;
import io.redoubt.server.lock.Share;
import io.redoubt.server.wait.Topic;
import io.redoubt.server.wait.Waiter;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Taking, keeping and giving up locks. A lock's name is routed like a key, but is not one. */
public final class LockCommands {
  /** Tokens must stay exact in clients that hold them as doubles, whatever one call asks for. */
  private static final long MAX_RAISE = 1L << 40;

  private static final Family LOCK = new Family("lock");

  public static final List<Command> ROWS =
      List.of(
          LOCK.write(
              "lock.acquire",
              atLeast(4),
              FIRST,
              new Handler.SometimesBlocking(
                  LockCommands::acquire, args -> Claim.asksToWait(args.from(4))),
              BLOCKING,
              FAST),
          LOCK.write("lock.renew", exactly(4), FIRST, LockCommands::renew, FAST),
          LOCK.write("lock.release", exactly(3), FIRST, LockCommands::release, FAST),
          LOCK.write("lock.abandon", exactly(3), FIRST, LockCommands::abandon, FAST),
          LOCK.write("lock.raise", exactly(4), FIRST, LockCommands::raise, FAST),
          LOCK.write("lock.break", exactly(2), FIRST, LockCommands::breakAll),
          LOCK.write("lock.exec", atLeast(4), FIRST, LockCommands::exec, Flag.NOSCRIPT),
          LOCK.read("lock.info", exactly(2), FIRST, LockReports::info, FAST),
          LOCK.write(
              "lock.observe",
              atLeast(3),
              FIRST,
              new Handler.SometimesBlocking(
                  LockReports::observe, args -> Claim.asksToWait(args.from(3))),
              BLOCKING),
          LOCK.gathered(
              "lock.list", atLeast(1), LockReports::listAll, LockReports::list, READONLY));

  private LockCommands() {}

  private static Reply acquire(Context context, Args args) {
    Claim claim = Claim.parse(args);
    LockTable locks = context.state().locks();
    Waiter woken = context.woken();
    Hold hold = locks.findOwnedBy(claim.name(), claim.owner());
    if (hold == null) {
      Topic turn = new Topic(Topic.Kind.LOCK, claim.name());
      boolean isFirst = woken != null || context.state().waiters().next(turn, 0) == null;
      if (!isFirst || !locks.hasRoom(claim.name(), claim.share())) {
        return claim.waitMillis() == 0
            ? Reply.NIL
            : context.await(List.of(turn), claim.waitMillis(), Reply.NIL);
      }
      if (woken == null) {
        // A waiter frees more than its hold takes.
        context.reserveBesideKeys(Hold.footprint(claim.name(), claim.owner()));
      }
      hold = locks.grant(claim.name(), claim.owner(), claim.share(), claim.leaseMillis());
    } else if (hold.share().equals(claim.share())) {
      // An old request that was still queued must not cut short what a later one was promised.
      locks.renew(hold, Math.max(claim.leaseMillis(), woken == null ? 0 : locks.millisLeft(hold)));
    } else {
      throw new CommandException("ERR the owner already holds this lock in another mode");
    }
    Reply token = Reply.of(hold.token());
    long queued = woken == null ? 0 : context.state().clock().now() - woken.since();
    return claim.withWait() ? Reply.array(token, Reply.of(queued)) : token;
  }

  private static Reply renew(Context context, Args args) {
    long leaseMillis = Claim.leaseMillis(args.get(3));
    return change(named(context, args), hold -> context.state().locks().renew(hold, leaseMillis));
  }

  private static Reply release(Context context, Args args) {
    return change(named(context, args), context.state().locks()::release);
  }

  private static Reply abandon(Context context, Args args) {
    Topic turn = new Topic(Topic.Kind.LOCK, args.get(1));
    context
        .state()
        .waiters()
        .dismissIf(
            waiter -> waiter.topics().contains(turn) && waiter.args().get(2).equals(args.get(2)));
    LockTable locks = context.state().locks();
    return change(locks.findOwnedBy(args.get(1), args.get(2)), locks::release);
  }

  private static Reply raise(Context context, Args args) {
    long token = Parse.integer(args.get(2));
    long higher = Parse.integer(args.get(3));
    return change(
        named(context, args),
        hold -> {
          if (!hold.share().equals(Share.EXCLUSIVE)) {
            throw new CommandException("ERR only the token of an exclusive hold can be raised");
          }
          if (higher < token || higher - token > MAX_RAISE) {
            throw new CommandException("ERR a token can be raised by 0 to " + MAX_RAISE);
          }
          context.state().locks().raise(hold, higher);
        });
  }

  private static Reply breakAll(Context context, Args args) {
    LockTable locks = context.state().locks();
    List<Hold> holds = List.copyOf(locks.holds(args.get(1)));
    holds.forEach(locks::release);
    return Reply.of(holds.size());
  }

  private static Reply exec(Context context, Args args) {
    Args fenced = Args.of(args.from(3));
    Command command = DataCommands.INNER.lookup(fenced);
    if (command.gather() != null || command.name().equals("lock.exec")) {
      throw new CommandException("ERR '" + command.name() + "' cannot be fenced");
    }
    if (named(context, args) == null) {
      throw new CommandException("LOCKLOST the lock is not held with this token");
    }
    if (!context.isInner() && ScriptCommands.lacksScript(context, fenced)) {
      return Scripts.missingAt(3);
    }
    return context.runInner(command, context.databaseNumber(), fenced);
  }

  /** The hold that a command names by its first two arguments, if it lasts. */
  private static @Nullable Hold named(Context context, Args args) {
    return context.state().locks().find(args.get(1), Parse.integer(args.get(2)));
  }

  private static Reply change(@Nullable Hold hold, Consumer<Hold> change) {
    if (hold != null) {
      change.accept(hold);
    }
    return Reply.of(hold != null);
  }
}
