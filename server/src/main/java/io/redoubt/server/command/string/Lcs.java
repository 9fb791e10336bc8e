package io.redoubt.server.command.string;

import com.google.common.collect.Lists;
import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Packer;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Context;
import io.redoubt.server.command.Parse;
import io.redoubt.server.value.StringValue;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * LCS: the longest common subsequence of two strings, by dynamic programming. It keeps two rows of
 * lengths, and for each pair of prefixes one bit that shows the way back.
 */
final class Lcs {
  /** The replies that describe one run. */
  private static final int RUN_REPLY_BYTES = 8 * Reply.OVERHEAD_BYTES;

  private static final int CELLS_PER_STEP = 2;

  private enum Option {
    LEN,
    IDX,
    WITHMATCHLEN,
    MINMATCHLEN
  }

  /** A stretch of the subsequence that is unbroken in both strings. */
  private record Run(int startInA, int startInB, int length) {
    Reply describe(boolean withLength) {
      return withLength
          ? Reply.array(range(startInA), range(startInB), Reply.of(length))
          : Reply.array(range(startInA), range(startInB));
    }

    private Reply range(int start) {
      return Reply.array(Reply.of(start), Reply.of(start + length - 1));
    }
  }

  private Lcs() {}

  static Reply run(Context context, Args args) {
    StringValue a = operand(context, args.get(1));
    StringValue b = operand(context, args.get(2));
    Set<Option> options = EnumSet.noneOf(Option.class);
    long minRunLength = 0;
    for (int i = 3; i < args.size(); i++) {
      Option option = Parse.keyword(args.get(i), Option.values());
      options.add(option);
      if (option == Option.MINMATCHLEN) {
        minRunLength = Parse.integer(Parse.operand(args, ++i));
      }
    }
    if (options.contains(Option.LEN) && options.contains(Option.IDX)) {
      throw new CommandException(
          "ERR If you want both the length and indexes, please just use IDX.");
    }
    reserve(context, a.length(), b.length());
    List<Run> runs = runs(a.bytes(), b.bytes());
    int length = runs.stream().mapToInt(Run::length).sum();
    if (options.contains(Option.LEN)) {
      return Reply.of(length);
    }
    if (!options.contains(Option.IDX)) {
      Packer text = new Packer(length);
      for (Run run : Lists.reverse(runs)) {
        text.raw(a.slice(run.startInA(), run.startInA() + run.length()));
      }
      return Reply.bulk(text.toBytes());
    }
    List<Reply> matches = new ArrayList<>();
    for (Run run : runs) {
      if (run.length() >= minRunLength) {
        matches.add(run.describe(options.contains(Option.WITHMATCHLEN)));
      }
    }
    return Reply.map(
        List.of(Reply.text("matches"), Reply.array(matches), Reply.text("len"), Reply.of(length)));
  }

  private static StringValue operand(Context context, Bytes key) {
    if (Objects.requireNonNullElse(context.db().find(key), StringValue.empty())
        instanceof StringValue string) {
      return string;
    }
    throw new CommandException("ERR The specified keys must contain string values");
  }

  /** Redis's table takes four bytes a cell. Keeping its limit bounds the time as well. */
  private static void reserve(Context context, long lengthOfA, long lengthOfB) {
    long cells = (lengthOfA + 1) * (lengthOfB + 1);
    if (cells > context.limits().maxStringBytes() / Integer.BYTES) {
      throw new CommandException(
          "ERR Insufficient memory, transient memory for LCS exceeds proto-max-bulk-len");
    }
    long rows = 2 * Integer.BYTES * (lengthOfB + 1);
    long reply = RUN_REPLY_BYTES * Math.min(lengthOfA, lengthOfB);
    context.reserveScratch(lengthOfA + lengthOfB + cells / Byte.SIZE + rows + reply);
    context.work(cells / CELLS_PER_STEP);
  }

  /** The last run comes first. Of several longest subsequences, this picks the one Redis does. */
  private static List<Run> runs(Bytes a, Bytes b) {
    BitSet shortenA = wayBack(a, b);
    List<Run> runs = new ArrayList<>();
    int i = a.length() - 1;
    int j = b.length() - 1;
    while (i >= 0 && j >= 0) {
      int length = 0;
      for (; i >= 0 && j >= 0 && a.at(i) == b.at(j); i--, j--) {
        length++;
      }
      if (length > 0) {
        runs.add(new Run(i + 1, j + 1, length));
      } else if (shortenA.get(i * b.length() + j)) {
        i--;
      } else {
        j--;
      }
    }
    return runs;
  }

  /** For prefixes that end in different bytes: whether it is better to drop that of {@code a}. */
  private static BitSet wayBack(Bytes a, Bytes b) {
    BitSet shortenA = new BitSet(a.length() * b.length());
    int[][] rows = new int[2][b.length() + 1];
    for (int i = 0; i < a.length(); i++) {
      int[] above = rows[i % 2];
      int[] row = rows[1 - i % 2];
      byte last = a.at(i);
      for (int j = 0; j < b.length(); j++) {
        row[j + 1] = last == b.at(j) ? above[j] + 1 : Math.max(above[j + 1], row[j]);
        if (above[j + 1] > row[j]) {
          shortenA.set(i * b.length() + j);
        }
      }
    }
    return shortenA;
  }
}
