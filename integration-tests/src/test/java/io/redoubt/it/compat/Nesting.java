package io.redoubt.it.compat;

import java.util.List;
import java.util.Set;

/** What the differential test knows of commands inside transactions and scripts. */
final class Nesting {
  /** Judging one of these takes other commands around it, for which there is no place. */
  private static final Set<String> NEEDS_COMPANY =
      Set.of("HELLO", "OBJECT", "HRANDFIELD", "SRANDMEMBER", "ZRANDMEMBER");

  private static final Set<String> EVERY_GROUP =
      Set.of("DBSIZE", "FLUSHALL", "FLUSHDB", "KEYS", "SWAPDB");

  private static final int FIRST_WRAPPED = 4;

  private Nesting() {}

  static boolean allows(String line, boolean oneGroup) {
    String name = Normaliser.word(Notation.words(line), 0);
    return !Probe.INTERACTIVE.contains(name)
        && !NEEDS_COMPANY.contains(name)
        && (oneGroup || !EVERY_GROUP.contains(name));
  }

  /** Whether a block is open after this command. */
  static boolean isOpenAfter(List<String> args, boolean open) {
    return switch (Normaliser.word(args, 0)) {
      case "MULTI" -> open || args.size() == 1;
      case "DISCARD", "RESET" -> open && args.size() > 1;
      case "EXEC" -> false;
      default -> open;
    };
  }

  /** The command that a script of the grammar passes on, or none for any other command. */
  static List<String> wrappedBy(List<String> args) {
    boolean wraps =
        args.size() > FIRST_WRAPPED
            && Normaliser.word(args, 0).startsWith("EVAL")
            && args.get(1).endsWith("call(unpack(ARGV))")
            && args.get(2).equals("1");
    return wraps ? args.subList(FIRST_WRAPPED, args.size()) : List.of();
  }
}
