package io.redoubt.benchmarks;

import static io.redoubt.benchmarks.Exercise.GET;
import static io.redoubt.benchmarks.Exercise.SET;
import static io.redoubt.benchmarks.Row.Unit.MILLISECONDS;
import static io.redoubt.benchmarks.Row.Unit.PER_SECOND;

import com.google.common.base.CaseFormat;
import com.google.common.collect.Streams;
import io.redoubt.benchmarks.Failover.Fault;
import io.redoubt.benchmarks.Method.Pace;
import io.redoubt.benchmarks.RespLocks.Recipe;
import io.redoubt.benchmarks.Row.Setup;
import io.redoubt.benchmarks.Row.Side;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Everything that is measured. A new peer needs a {@link Deployment} and a line here. */
final class Rows {
  private static final int IN_FLIGHT = 800;
  private static final int LOCK_CONNECTIONS = 50;

  private static final Setup<RedoubtNodes> ONE_GROUP =
      new Setup<>("one group", RedoubtNodes.class, tools -> RedoubtNodes.three(tools, 1));
  private static final Setup<RedoubtNodes> THREE_GROUPS =
      new Setup<>("three groups", RedoubtNodes.class, tools -> RedoubtNodes.three(tools, 3));
  private static final Setup<RedisNodes> DURABLE_REDIS =
      new Setup<>("durable Redis", RedisNodes.class, RedisNodes::durable);
  private static final Setup<RedisNodes> PLAIN_REDIS =
      new Setup<>("plain Redis", RedisNodes.class, RedisNodes::plain);
  private static final Setup<EtcdNodes> ETCD = new Setup<>("etcd", EtcdNodes.class, EtcdNodes::new);
  private static final Setup<ZooKeeperNodes> ZOOKEEPER =
      new Setup<>("ZooKeeper", ZooKeeperNodes.class, ZooKeeperNodes::new);
  private static final Setup<RedlockNodes> REDLOCK =
      new Setup<>("Redlock", RedlockNodes.class, RedlockNodes::new);

  private static final List<Row> STRINGS =
      List.of(
          resp("one-set-1", ONE_GROUP, SET, 1, 1, 0.65, 1.0),
          resp("one-set-50", ONE_GROUP, SET, 50, 1, 1.1, 2.0),
          resp("one-set-50x16", ONE_GROUP, SET, 50, 16, 1.25, 2.0),
          resp("one-get-50", ONE_GROUP, GET, 50, 1, 0.9, 1.0),
          resp("one-get-50x16", ONE_GROUP, GET, 50, 16, 0.7, 1.2),
          resp("three-set-50", THREE_GROUPS, SET, 50, 1, 0.6, 1.0),
          resp("three-set-50x16", THREE_GROUPS, SET, 50, 16, 0.4, 1.0),
          resp("three-get-50x16", THREE_GROUPS, GET, 50, 16, 0.25, 0.7),
          sdk("sdk-set", Access.SET, 10, 20),
          sdk("sdk-get", Access.GET, 28, 55),
          failover("failover-kill", "`kill -9`", Fault.KILL, 0.4, 0.15),
          failover("failover-freeze", "a freeze", Fault.FREEZE, 1.0, 0.5));

  /** The busiest comes first, since it warms the JVMs soonest. */
  private static final List<Row> LOCKS =
      List.of(
          locks("lock-50", "50 threads, a lock each", 50, 50, 2.5, 5),
          locks("lock-contended", "16 threads, one lock", 16, 1, 1.8, 3),
          locks("lock-1", "1 thread", 1, 1, 1.3, 2.3),
          respLocks());

  static final List<Row> ALL =
      Streams.concat(
              STRINGS.stream(),
              EnumSet.complementOf(EnumSet.of(SET, GET)).stream().map(Rows::types),
              Stream.of(Shape.values()).map(Rows::heap),
              Stream.of(cacheHits()),
              LOCKS.stream())
          .toList();

  private Rows() {}

  private static Row types(Exercise exercise) {
    return resp(name("types", exercise), ONE_GROUP, exercise, 50, 16, 0.8, 2.0);
  }

  private static Row heap(Shape shape) {
    return new Row(
        name("heap", shape),
        "Memory for " + shape.element,
        Row.Unit.BYTES,
        new BytesPerElement(shape),
        1.05,
        0.8);
  }

  private static Row cacheHits() {
    String work = "Cache hits under `allkeys-lru`, Zipf " + CacheHits.SKEW;
    return new Row("lru-hits", work, Row.Unit.PERCENT, new CacheHits(), -3, 0);
  }

  private static String name(String family, Enum<?> member) {
    return family + "-" + CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.LOWER_HYPHEN, member.name());
  }

  private static Row resp(
      String name,
      Setup<RedoubtNodes> ours,
      Exercise exercise,
      int connections,
      int pipeline,
      double floor,
      double goal) {
    String work =
        "RESP, %s: %s, %d connection%s%s"
            .formatted(
                ours.name(),
                exercise,
                connections,
                connections > 1 ? "s" : "",
                pipeline > 1 ? ", pipeline " + pipeline : "");
    BiFunction<Deployment.OverResp, Tools, Load> load =
        (system, tools) -> new RedisBenchmark(tools, system, exercise, connections, pipeline);
    Setup<RedisNodes> peer = exercise == GET ? PLAIN_REDIS : DURABLE_REDIS;
    return new Row(
        name, work, PER_SECOND, new Contest(ours.under(load), peer.under(load)), floor, goal);
  }

  private static Row sdk(String name, Access access, double floor, double goal) {
    String work =
        "SDK, three groups: %s, %d in flight"
            .formatted(access.name().toLowerCase(Locale.ROOT), IN_FLIGHT);
    BiFunction<Deployment.WithSdk, Tools, Load> load =
        (system, tools) -> new InFlight(system.connect(), access, IN_FLIGHT);
    return new Row(
        name,
        work,
        PER_SECOND,
        new Contest(THREE_GROUPS.under(load), ETCD.under(load)),
        floor,
        goal);
  }

  private static Row locks(
      String name, String who, int threads, int locks, double floor, double goal) {
    BiFunction<Deployment.WithLocks, Tools, Load> load =
        (system, tools) -> new Locking(system.connectForLocks(), threads, locks);
    List<Side<?>> peers = List.of(ETCD.under(load), REDLOCK.under(load), ZOOKEEPER.under(load));
    Contest contest = new Contest(THREE_GROUPS.under(load), peers, Pace.BRISK);
    String work = "SDK, three groups: lock + unlock, " + who;
    return new Row(name, work, PER_SECOND, contest, floor, goal);
  }

  private static Row respLocks() {
    String work =
        "RESP, three groups: LOCK.ACQUIRE + LOCK.RELEASE beside SET NX PX + DEL, %d connections"
            .formatted(LOCK_CONNECTIONS);
    Side<?> ours = THREE_GROUPS.under(locking(Recipe.NATIVE));
    Side<?> peer = DURABLE_REDIS.under(locking(Recipe.SET_NX));
    return new Row(
        "lock-resp", work, PER_SECOND, new Contest(ours, List.of(peer), Pace.BRISK), null);
  }

  private static BiFunction<Deployment.OverResp, Tools, Load> locking(Recipe recipe) {
    return (system, tools) ->
        new Locking(new RespLocks(system, recipe), LOCK_CONNECTIONS, LOCK_CONNECTIONS);
  }

  private static Row failover(String name, String event, Fault fault, double floor, double goal) {
    String work = "Writes stall after " + event + " of a leader";
    BiFunction<Deployment.WithLeader, Tools, Load> load =
        (system, tools) -> new Failover(system, fault);
    return new Row(
        name,
        work,
        MILLISECONDS,
        new Contest(THREE_GROUPS.under(load), ETCD.under(load)),
        floor,
        goal);
  }
}
