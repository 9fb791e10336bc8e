package io.redoubt.client.internal.lease;

import com.google.common.util.concurrent.Uninterruptibles;
import io.redoubt.client.error.UnreachableException;
import io.redoubt.client.internal.stream.Dispatcher;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Connects to a cluster in the background, on a thread that ends once it has. */
public final class Connector {
  private static final long RETRY_PAUSE_MILLIS = 1000;

  private final Thread thread;
  private volatile @Nullable Site site;

  /** {@code firstTry} hears of the first failure, or of none. */
  private Connector(Dispatcher.Settings settings, Consumer<Optional<RuntimeException>> firstTry) {
    thread = new Thread(() -> connect(settings, firstTry), "redoubt-connect");
    thread.setDaemon(true);
  }

  /** Returns when a majority is connected. Otherwise it throws, and leaves nothing running. */
  public static List<Connector> connectMajority(List<Dispatcher.Settings> clusters) {
    BlockingQueue<Optional<RuntimeException>> outcomes = new LinkedBlockingQueue<>();
    List<Connector> all = clusters.stream().map(it -> new Connector(it, outcomes::add)).toList();
    all.forEach(connector -> connector.thread.start());
    try {
      int needed = all.size() / 2 + 1;
      int spare = all.size() - needed;
      while (needed > 0) {
        Optional<RuntimeException> failure = take(outcomes);
        if (failure.isEmpty()) {
          needed--;
        } else if (--spare < 0) {
          throw failure.get();
        }
      }
      return all;
    } catch (RuntimeException e) {
      all.forEach(Connector::close);
      throw e;
    }
  }

  public Optional<Site> site() {
    return Optional.ofNullable(site);
  }

  public void close() {
    thread.interrupt();
    Uninterruptibles.joinUninterruptibly(thread);
    site().ifPresent(Site::close);
  }

  private void connect(
      Dispatcher.Settings settings, Consumer<Optional<RuntimeException>> firstTry) {
    Optional<RuntimeException> failure = tryToConnect(settings);
    firstTry.accept(failure);
    try {
      while (failure.isPresent()) {
        Thread.sleep(RETRY_PAUSE_MILLIS);
        failure = tryToConnect(settings);
      }
    } catch (InterruptedException closed) {
      // Nobody needs the cluster any more.
    }
  }

  private Optional<RuntimeException> tryToConnect(Dispatcher.Settings settings) {
    try {
      site = new Site(new Dispatcher(settings));
      return Optional.empty();
    } catch (RuntimeException e) {
      return Optional.of(e);
    }
  }

  private static <T> T take(BlockingQueue<T> queue) {
    try {
      return queue.take();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new UnreachableException(
          "Interrupted while connecting to the clusters of a Redlock", e);
    }
  }
}
