package io.redoubt.it.lock;

import io.redoubt.client.Commands;
import io.redoubt.client.DistributedLock;
import io.redoubt.client.HeldLock;
import io.redoubt.client.Redoubt;
import io.redoubt.client.error.LockLostException;
import io.redoubt.client.error.LockUnavailableException;
import io.redoubt.client.error.NotAppliedException;
import io.redoubt.client.error.OutcomeUnknownException;
import io.redoubt.it.harness.Patiently;
import io.redoubt.it.harness.Poll;
import io.redoubt.it.lock.Hold.Write;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The program of a {@link ClientProcess}. A thread for each lock takes it, reads the counter of the
 * same name, writes it back one higher, and prints the {@link Hold}. It writes even if it knows
 * that it has lost the lock, as a process would that was frozen just after it had checked.
 */
final class Contender {
  static final Duration LEASE = Duration.ofSeconds(1);

  /** The counter of a lock with this in its name is written without fencing. */
  static final String UNFENCED = "unfenced";

  private static final Duration TIMEOUT = Duration.ofSeconds(5);
  private static final Duration STEP = Duration.ofMillis(2);
  private static final int MAX_ROUNDS = 1_000_000;

  private final Redoubt store;
  private final Path home;
  private final String name;

  /** Just before {@code isHeld()} was last true in this round. */
  private long until;

  private Contender(Redoubt store, Path home, String name) {
    this.store = store;
    this.home = home;
    this.name = name;
  }

  /** Takes its directory, the seeds with commas between them, and the names of the locks. */
  public static void main(String[] args) throws InterruptedException {
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, failure) -> {
          failure.printStackTrace();
          System.exit(1);
        });
    Redoubt.Builder sdk = Redoubt.builder().seeds(args[1].split(",", -1)).timeout(TIMEOUT);
    try (Redoubt store = Patiently.connect(sdk)) {
      List<Thread> threads = new ArrayList<>();
      for (String lock : List.of(args).subList(2, args.length)) {
        threads.add(new Thread(new Contender(store, Path.of(args[0]), lock)::contend));
      }
      threads.forEach(Thread::start);
      for (Thread thread : threads) {
        thread.join();
      }
    }
  }

  /** While this file exists, the next holder waits between its read and its write. */
  static Path lingerOrder(Path home, String lock) {
    return home.resolve(lock + ".linger");
  }

  /** The holder prints this line when it begins to wait. */
  static String lingering(String lock) {
    return "lingering with " + lock;
  }

  static Path stopOrder(Path home) {
    return home.resolve("stop");
  }

  private void contend() {
    DistributedLock lock = store.lock(name).withLease(LEASE);
    for (int round = 0; round < MAX_ROUNDS && !Files.exists(stopOrder(home)); round++) {
      long asked = System.nanoTime();
      try {
        Optional<HeldLock> grant = lock.tryAcquire(TIMEOUT);
        if (grant.isPresent()) {
          try (HeldLock held = grant.get()) {
            System.out.println(use(held, asked).toLine());
          }
        }
      } catch (LockUnavailableException outage) {
        Poll.sleep(STEP);
      }
    }
  }

  private Hold use(HeldLock held, long asked) {
    long from = System.nanoTime();
    until = from - 1;
    look(held);
    long next = 0;
    Write write = Write.ACKNOWLEDGED;
    try {
      next = store.get(name).map(Long::parseLong).orElse(0L) + 1;
      linger(held);
      Commands<String, String> writer = name.contains(UNFENCED) ? store : held.fenced();
      writer.set(name, Long.toString(next));
    } catch (LockLostException e) {
      write = Write.REFUSED;
    } catch (NotAppliedException e) {
      write = Write.NOT_APPLIED;
    } catch (OutcomeUnknownException e) {
      write = Write.UNKNOWN;
    }
    look(held);
    String client = home.getFileName().toString();
    return new Hold(client, name, held.fencingToken(), asked, from, until, next, write);
  }

  private void linger(HeldLock held) {
    Path order = lingerOrder(home, name);
    boolean ordered = Files.exists(order) && held.isHeld();
    if (ordered) {
      System.out.println(lingering(name));
    }
    do {
      Poll.sleep(STEP);
      look(held);
    } while (ordered && Files.exists(order));
  }

  /** The time is taken first, so that a freeze between the two steps cannot stretch the hold. */
  private void look(HeldLock held) {
    long now = System.nanoTime();
    if (held.isHeld()) {
      until = now;
    }
  }
}
