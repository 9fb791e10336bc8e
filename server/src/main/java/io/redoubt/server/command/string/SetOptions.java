package io.redoubt.server.command.string;

import io.redoubt.proto.wire.Args;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Expiry;
import io.redoubt.server.command.Parse;
import io.redoubt.server.keyspace.Database;
import java.util.EnumSet;
import org.jspecify.annotations.Nullable;

/** The options of SET or GETEX. One may be repeated, but may not meet a rival. */
final class SetOptions {
  enum Option {
    NX,
    XX,
    GET,
    KEEPTTL,
    EX(Expiry.EX),
    PX(Expiry.PX),
    EXAT(Expiry.EXAT),
    PXAT(Expiry.PXAT),
    PERSIST;

    private final @Nullable Expiry expiry;

    Option() {
      this(null);
    }

    Option(@Nullable Expiry expiry) {
      this.expiry = expiry;
    }
  }

  private static final Option[] OF_SET =
      EnumSet.range(Option.NX, Option.PXAT).toArray(Option[]::new);
  private static final Option[] OF_GETEX =
      EnumSet.range(Option.EX, Option.PERSIST).toArray(Option[]::new);

  private final Args args;
  private @Nullable Option condition;
  private @Nullable Option lifetime;
  private boolean get;
  private int amountIndex;

  private SetOptions(Args args, int first, Option[] allowed) {
    this.args = args;
    for (int i = first; i < args.size(); i++) {
      Option option = Parse.keyword(args.get(i), allowed);
      switch (option) {
        case GET -> get = true;
        case NX, XX -> condition = unrivalled(option, condition);
        default -> lifetime = unrivalled(option, lifetime);
      }
      if (option.expiry != null) {
        amountIndex = ++i;
      }
    }
    if (amountIndex == args.size()) {
      throw CommandException.syntax();
    }
  }

  static SetOptions ofSet(Args args) {
    return new SetOptions(args, 3, OF_SET);
  }

  static SetOptions ofGetex(Args args) {
    return new SetOptions(args, 2, OF_GETEX);
  }

  boolean has(Option option) {
    return option == Option.GET ? get : option == condition || option == lifetime;
  }

  /** {@link Database#NO_DEADLINE} if no option gives one. */
  long deadline(long now) {
    return lifetime == null || lifetime.expiry == null
        ? Database.NO_DEADLINE
        : lifetime.expiry.positiveDeadline(args, amountIndex, now);
  }

  private static Option unrivalled(Option option, @Nullable Option earlier) {
    if (earlier != null && earlier != option) {
      throw CommandException.syntax();
    }
    return option;
  }
}
