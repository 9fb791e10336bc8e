package io.redoubt.server.command;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.value.PackedValue;
import io.redoubt.server.value.Sampled;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/**
 * The count of HRANDFIELD, SRANDMEMBER, SPOP and ZRANDMEMBER, and the picking by it, in time
 * proportional to the count.
 *
 * @param count picks are distinct if it is positive, and may repeat if it is negative
 * @param withValues whether WITHVALUES or WITHSCORES was given
 */
public record RandomPicks(long count, boolean withValues) {
  /** To pick more than one element in this many, one pass costs less than drawing and redrawing. */
  private static final int DENSE = 8;

  /** A count on its own. */
  public static RandomPicks parse(Bytes text) {
    return new RandomPicks(Parse.negatable(text), false);
  }

  /** Reads {@code key count [option]}, where the option is WITHVALUES or WITHSCORES. */
  public static RandomPicks parse(Args args, String option) {
    RandomPicks plain = parse(args.get(2));
    if (args.size() == 3) {
      return plain;
    }
    if (args.size() > 4 || !args.get(3).is(option)) {
      throw CommandException.syntax();
    }
    if (Math.abs(plain.count) > Long.MAX_VALUE / 2) {
      throw new CommandException("ERR value is out of range");
    }
    return new RandomPicks(plain.count, true);
  }

  /** Gives each pick to {@code picked}, which must not change the collection. */
  public <E> void pick(Context context, Sampled<E> from, Consumer<E> picked) {
    if (from.size() == 0) {
      return;
    }
    long picks = count < 0 ? -count : Math.min(count, from.size());
    context.reserveScratch(Math.min(picks, Integer.MAX_VALUE) * Reply.OVERHEAD_BYTES);
    if (count < 0) {
      withRepeats(from, picks, context.random(), picked);
    } else if (from instanceof PackedValue || picks * DENSE > from.size()) {
      inOnePass(from, picks, context.random(), picked);
    } else {
      byRedrawing(from, picks, context.random(), picked);
    }
  }

  /** The reply for the picks, in which each value follows its field or member. */
  public Reply reply(List<Reply> items) {
    return withValues ? Reply.pairs(items) : Reply.array(items);
  }

  private static <E> void withRepeats(
      Sampled<E> from, long picks, RandomGenerator random, Consumer<E> picked) {
    // Each draw from a packed collection would walk it.
    List<E> unpacked = new ArrayList<>();
    if (from instanceof PackedValue) {
      from.forEach(unpacked::add);
    }
    for (long i = 0; i < picks; i++) {
      picked.accept(
          unpacked.isEmpty() ? from.random(random) : unpacked.get(random.nextInt(unpacked.size())));
    }
  }

  /** Selection sampling: Knuth's Algorithm S. */
  private static <E> void inOnePass(
      Sampled<E> from, long picks, RandomGenerator random, Consumer<E> picked) {
    from.forEach(
        new Consumer<>() {
          private long wanted = picks;
          private int left = from.size();

          @Override
          public void accept(E element) {
            if (random.nextInt(left--) < wanted) {
              wanted--;
              picked.accept(element);
            }
          }
        });
  }

  private static <E> void byRedrawing(
      Sampled<E> from, long picks, RandomGenerator random, Consumer<E> picked) {
    Set<Bytes> seen = new HashSet<>();
    while (seen.size() < picks) {
      E element = from.random(random);
      if (seen.add(from.nameOf(element))) {
        picked.accept(element);
      }
    }
  }
}
