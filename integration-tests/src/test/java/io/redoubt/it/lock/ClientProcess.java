package io.redoubt.it.lock;

import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.it.harness.Child;
import io.redoubt.it.harness.Poll;
import io.redoubt.it.harness.Programs;
import io.redoubt.it.harness.Route;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A {@link Contender} in a JVM of its own, which a test can freeze and cut off. */
final class ClientProcess implements AutoCloseable {
  private final Path home;
  private final Route route;
  private final Child child;

  /** Takes over the route. The output goes to a log beside {@code home}. */
  ClientProcess(Path home, Route route, List<String> locks) {
    this.home = home;
    this.route = route;
    List<String> command = new ArrayList<>();
    command.add(Programs.ofJdk("java"));
    command.addAll(List.of("-Xmx64m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"));
    command.addAll(List.of("-XX:-UsePerfData", Contender.class.getName(), home.toString()));
    command.add(String.join(",", route.grpcAddresses()));
    command.addAll(locks);
    Map<String, String> environment = Map.of("CLASSPATH", System.getProperty("java.class.path"));
    child = Child.start(command, environment, home.resolveSibling(home.getFileName() + ".log"));
  }

  Route route() {
    return route;
  }

  Child process() {
    return child;
  }

  /**
   * Returns when the client holds the lock and has read the counter. It writes after {@link
   * #resume}.
   */
  void linger(String lock) {
    long before = timesLingered(lock);
    create(Contender.lingerOrder(home, lock));
    Poll.until(this + " to linger with " + lock, () -> timesLingered(lock) > before);
  }

  void resume(String lock) {
    try {
      Files.delete(Contender.lingerOrder(home, lock));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The holds of a lock that have ended so far. */
  List<Hold> holds(String lock) {
    return Hold.parseAll(child.output()).stream().filter(h -> h.lock().equals(lock)).toList();
  }

  long acknowledgedWrites(String lock) {
    child.checkAlive();
    return holds(lock).stream().filter(hold -> hold.write() == Hold.Write.ACKNOWLEDGED).count();
  }

  /** Lets the client end its rounds and close the SDK. A thread left behind would keep it alive. */
  void finish() {
    create(Contender.stopOrder(home));
    assertThat(child.awaitExit()).as("the exit code of %s", this).isZero();
  }

  @Override
  public void close() {
    child.close();
    route.close();
  }

  @Override
  public String toString() {
    return home.getFileName().toString();
  }

  private long timesLingered(String lock) {
    child.checkAlive();
    return child.output().lines().filter(Contender.lingering(lock)::equals).count();
  }

  private static void create(Path order) {
    try {
      Files.createDirectories(order.getParent());
      Files.createFile(order);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
