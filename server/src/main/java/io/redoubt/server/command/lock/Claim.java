package io.redoubt.server.command.lock;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Parse;
import io.redoubt.server.lock.Share;
import io.redoubt.server.value.Decimals;
import java.util.EnumSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The arguments of LOCK.ACQUIRE.
 *
 * @param waitMillis 0 for a mere try
 * @param withWait whether a grant says how long it queued
 */
record Claim(
    Bytes name, Bytes owner, long leaseMillis, long waitMillis, Share share, boolean withWait) {
  static final int MAX_NAME_BYTES = 4096;
  static final int MAX_OWNER_BYTES = 1024;
  private static final int FIRST_OPTION = 4;

  private enum Option {
    WAIT,
    SHARED,
    LIMIT,
    PERMITS,
    WITHWAIT
  }

  static Claim parse(Args args) {
    if (args.get(1).length() > MAX_NAME_BYTES) {
      throw new CommandException("ERR a lock's name may have " + MAX_NAME_BYTES + " bytes at most");
    }
    if (args.get(2).isEmpty() || args.get(2).length() > MAX_OWNER_BYTES) {
      throw new CommandException("ERR an owner must have 1 to " + MAX_OWNER_BYTES + " bytes");
    }
    long leaseMillis = leaseMillis(args.get(3));
    long waitMillis = 0;
    long limit = 1;
    long permits = 1;
    Set<Option> given = EnumSet.noneOf(Option.class);
    for (int i = FIRST_OPTION; i < args.size(); i++) {
      Option option = Parse.keyword(args.get(i), Option.values());
      switch (option) {
        case WAIT -> waitMillis = waitMillis(Parse.operand(args, ++i));
        case LIMIT -> limit = positive(Parse.operand(args, ++i), "LIMIT");
        case PERMITS -> permits = positive(Parse.operand(args, ++i), "PERMITS");
        case SHARED, WITHWAIT -> {}
      }
      if (!given.add(option)) {
        throw CommandException.syntax();
      }
    }
    boolean shared = given.contains(Option.SHARED);
    if (given.contains(Option.LIMIT) ? shared : given.contains(Option.PERMITS)) {
      throw CommandException.syntax();
    }
    if (permits > limit) {
      throw new CommandException("ERR PERMITS must not be more than LIMIT");
    }
    Share share = shared ? Share.SHARED : limit == 1 ? Share.EXCLUSIVE : new Share(limit, permits);
    return new Claim(
        args.get(1), args.get(2), leaseMillis, waitMillis, share, given.contains(Option.WITHWAIT));
  }

  static boolean asksToWait(List<Bytes> options) {
    return IntStream.range(1, options.size())
        .anyMatch(i -> options.get(i - 1).is("wait") && !options.get(i).is("0"));
  }

  static long leaseMillis(Bytes text) {
    return positive(text, "the lease, in milliseconds,");
  }

  static long waitMillis(Bytes text) {
    return Parse.integerIn(text, 0, Long.MAX_VALUE, "ERR WAIT must be 0 or more milliseconds");
  }

  private static long positive(Bytes text, String what) {
    OptionalLong number = Decimals.parseLong(text);
    if (number.orElse(0) < 1 || number.getAsLong() > Integer.MAX_VALUE) {
      throw new CommandException(
          "ERR " + what + " must be an integer from 1 to " + Integer.MAX_VALUE);
    }
    return number.getAsLong();
  }
}
