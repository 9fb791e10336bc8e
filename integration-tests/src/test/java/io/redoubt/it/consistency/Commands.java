package io.redoubt.it.consistency;

import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Streams;
import io.redoubt.it.consistency.Command.Kind;
import io.redoubt.it.consistency.Command.Shape;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Invents the commands of all clients. They crowd on a few lists at a time, and move on before one
 * grows long. Any thread may call this class.
 */
final class Commands {
  private static final int OPEN_LISTS = 12;
  private static final int APPENDS_PER_GENERATION = 40 * OPEN_LISTS;
  private static final int OPEN_PAIRS = 3;
  private static final int MAX_PIPELINE = 12;

  /** A pop of unknown outcome excuses a loss from its own queue only, so queues change often. */
  private static final int PUSHES_PER_QUEUE = 150;

  /** In percent. Pushes are rare, so that consumers mostly have to wait. */
  private static final List<Kind> MIX =
      ImmutableMultiset.<Kind>builder()
          .addCopies(Kind.APPEND, 36)
          .addCopies(Kind.EVAL_APPEND, 4)
          .addCopies(Kind.EVALSHA_APPEND, 4)
          .addCopies(Kind.GET_LIST, 32)
          .addCopies(Kind.APPEND_PAIR, 2)
          .addCopies(Kind.GET_PAIR, 5)
          .addCopies(Kind.GET_MORTAL, 14)
          .addCopies(Kind.PUSH, 3)
          .build()
          .asList();

  /** Reads go to this many of the newest mortal keys, which span more than a lifetime. */
  private static final int WATCHED_MORTALS = 6;

  private static final long MORTAL_INTERVAL_NANOS = Command.LIFETIME.toNanos() / 4;

  private final String prefix;
  private final Random random;
  private int appends;
  private int mortals;
  private int pushes;
  private long lastMortalNanos = System.nanoTime();

  Commands(String prefix, long seed) {
    this.prefix = prefix;
    this.random = new Random(seed);
  }

  /** One command, or several to send without waiting. */
  synchronized List<Command> nextBurst() {
    int size = random.nextBoolean() ? 1 : 1 + random.nextInt(MAX_PIPELINE);
    // Few keys to a burst, so that its commands often depend on each other.
    int first = random.nextInt(OPEN_LISTS);
    int spread = 1 + random.nextInt(4);
    return Stream.generate(() -> next((first + random.nextInt(spread)) % OPEN_LISTS))
        .limit(size)
        .toList();
  }

  synchronized Command nextWatch() {
    return new Command(Kind.WATCH, anyOpenPair(), "");
  }

  /** The write that follows an acknowledged WATCH. */
  synchronized Command commitAfter(Operation watch) {
    return new Command(Kind.COMMIT, watch.key(), token(appends++), String.join("", watch.tokens()));
  }

  /** A blocking pop or move. */
  synchronized Command nextTake() {
    return new Command(random.nextBoolean() ? Kind.POP : Kind.MOVE, openQueue(), "");
  }

  /** Reads of the lists that clients are writing now. */
  synchronized List<Command> readsOfOpenLists() {
    return reads(Kind.GET_LIST, generation() * OPEN_LISTS, (generation() + 1) * OPEN_LISTS)
        .toList();
  }

  /** Reads of every list, pair and queue so far. */
  synchronized List<Command> finalReads() {
    return Streams.concat(
            reads(Kind.GET_LIST, 0, (generation() + 1) * OPEN_LISTS),
            reads(Kind.GET_PAIR, 0, (generation() + 1) * OPEN_PAIRS),
            reads(Kind.READ_QUEUE, 0, pushes / PUSHES_PER_QUEUE + 1))
        .toList();
  }

  private Stream<Command> reads(Kind kind, int from, int to) {
    return IntStream.range(from, to).mapToObj(i -> new Command(kind, key(kind.shape, i), ""));
  }

  private Command next(int openList) {
    if (System.nanoTime() - lastMortalNanos > MORTAL_INTERVAL_NANOS) {
      lastMortalNanos = System.nanoTime();
      mortals++;
      return new Command(Kind.SET_MORTAL, key(Shape.MORTAL, mortals), token(-mortals));
    }
    Kind kind = MIX.get(random.nextInt(MIX.size()));
    String key =
        switch (kind.shape) {
          case LIST -> key(Shape.LIST, generation() * OPEN_LISTS + openList);
          case PAIR -> anyOpenPair();
          case MORTAL -> key(Shape.MORTAL, mortals - random.nextInt(WATCHED_MORTALS));
          case QUEUE -> openQueue();
        };
    return switch (kind) {
      case GET_LIST, GET_PAIR, GET_MORTAL -> new Command(kind, key, "");
      case PUSH -> new Command(kind, key, token(pushes++));
      default -> new Command(kind, key, token(appends++));
    };
  }

  private int generation() {
    return appends / APPENDS_PER_GENERATION;
  }

  private String anyOpenPair() {
    return key(Shape.PAIR, generation() * OPEN_PAIRS + random.nextInt(OPEN_PAIRS));
  }

  private String openQueue() {
    return key(Shape.QUEUE, pushes / PUSHES_PER_QUEUE);
  }

  private String key(Shape shape, int number) {
    return prefix + ":" + shape + ":" + number;
  }

  private static String token(int number) {
    return HexFormat.of().toHexDigits(number);
  }
}
