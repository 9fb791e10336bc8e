package io.redoubt.it.harness;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/** What the fault tests share: their seeds, their length, and the order of their faults. */
public final class FaultPlan {
  private FaultPlan() {}

  /** One for each run. */
  public static LongStream seeds() {
    String seed = System.getProperty("faults.seed", "1");
    long first = seed.equals("random") ? new Random().nextInt() : Long.parseLong(seed);
    return LongStream.range(first, first + Integer.getInteger("faults.runs", 1));
  }

  public static Duration duration(int defaultSeconds) {
    return Duration.ofSeconds(Integer.getInteger("faults.seconds", defaultSeconds));
  }

  /** Deals faults from a shuffled deck until the time is up and each has struck. Returns them. */
  public static <F> List<F> deal(F[] faults, Duration duration, Random random, Consumer<F> strike) {
    long start = System.nanoTime();
    List<F> struck = new ArrayList<>();
    List<F> deck = new ArrayList<>(List.of(faults));
    while (struck.size() < deck.size() || System.nanoTime() - start < duration.toNanos()) {
      if (struck.size() % deck.size() == 0) {
        Collections.shuffle(deck, random);
      }
      F fault = deck.get(struck.size() % deck.size());
      strike.accept(fault);
      struck.add(fault);
    }
    return struck;
  }

  public static Cut anyCut(Random random) {
    return random.nextBoolean() ? Cut.BLACK_HOLE : Cut.RESET;
  }
}
