package io.redoubt.it.consistency;

import io.redoubt.it.consistency.Command.Kind;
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
  private static final int MAX_PIPELINE = 12;

  /** Reads go to this many of the newest mortal keys, which span more than a lifetime. */
  private static final int WATCHED_MORTALS = 6;

  private static final long MORTAL_INTERVAL_NANOS = Command.LIFETIME.toNanos() / 4;

  private final String prefix;
  private final Random random;
  private int appends;
  private int mortals;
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

  /** Reads of the lists that clients are writing now. */
  synchronized List<Command> readsOfOpenLists() {
    return readsOfLists(firstOpenList());
  }

  synchronized List<Command> readsOfAllLists() {
    return readsOfLists(0);
  }

  private List<Command> readsOfLists(int first) {
    return IntStream.range(first, firstOpenList() + OPEN_LISTS).mapToObj(this::read).toList();
  }

  private Command next(int openList) {
    if (System.nanoTime() - lastMortalNanos > MORTAL_INTERVAL_NANOS) {
      lastMortalNanos = System.nanoTime();
      mortals++;
      return new Command(Kind.SET_MORTAL, prefix + ":mortal:" + mortals, token(-mortals));
    }
    int list = firstOpenList() + openList;
    int percent = random.nextInt(100);
    if (percent < 50) {
      return new Command(Kind.APPEND, listKey(list), token(appends++));
    }
    if (percent < 85) {
      return read(list);
    }
    int mortal = mortals - random.nextInt(WATCHED_MORTALS);
    return new Command(Kind.GET_MORTAL, prefix + ":mortal:" + mortal, "");
  }

  private int firstOpenList() {
    return appends / APPENDS_PER_GENERATION * OPEN_LISTS;
  }

  private Command read(int list) {
    return new Command(Kind.GET_LIST, listKey(list), "");
  }

  private String listKey(int list) {
    return prefix + ":list:" + list;
  }

  private static String token(int number) {
    return HexFormat.of().toHexDigits(number);
  }
}
