package io.redoubt.server.command;

import io.redoubt.proto.wire.Args;
import io.redoubt.server.keyspace.Database;
import java.util.Locale;

/** The ways in which clients give and read a deadline, named after the options of SET. */
public enum Expiry {
  EX(1000, true),
  PX(1, true),
  EXAT(1000, false),
  PXAT(1, false);

  /**
   * Stands for a deadline of {@link Long#MAX_VALUE}, which a client may name but which the keyspace
   * takes for no deadline.
   */
  private static final long LAST_DEADLINE = Database.NO_DEADLINE - 1;

  private final long unitMillis;
  private final boolean relative;

  Expiry(long unitMillis, boolean relative) {
    this.unitMillis = unitMillis;
    this.relative = relative;
  }

  /** The deadline to store. It may have passed. {@code args} names the command in an error. */
  public long deadline(long amount, long now, Args args) {
    try {
      long deadline = Math.addExact(Math.multiplyExact(amount, unitMillis), origin(now));
      return Math.min(deadline, LAST_DEADLINE);
    } catch (ArithmeticException overflow) {
      throw invalid(args);
    }
  }

  /** As {@link #deadline}, from the argument at {@code index}, which must be above zero. */
  public long positiveDeadline(Args args, int index, long now) {
    long amount = Parse.integer(args.get(index));
    if (amount <= 0) {
      throw invalid(args);
    }
    return deadline(amount, now, args);
  }

  /** A stored deadline in these terms, to the nearest unit. */
  public long amount(long deadline, long now) {
    long millis = (deadline == LAST_DEADLINE ? Long.MAX_VALUE : deadline) - origin(now);
    return Long.divideUnsigned(millis + unitMillis / 2, unitMillis);
  }

  private long origin(long now) {
    return relative ? now : 0;
  }

  private static CommandException invalid(Args args) {
    String command = args.get(0).latin1().toLowerCase(Locale.ROOT);
    return new CommandException("ERR invalid expire time in '" + command + "' command");
  }
}
