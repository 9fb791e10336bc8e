package io.redoubt.benchmarks;

import static io.redoubt.benchmarks.Access.GET;
import static io.redoubt.benchmarks.Access.SET;
import static io.redoubt.benchmarks.Row.Unit.MILLISECONDS;
import static io.redoubt.benchmarks.Row.Unit.PER_SECOND;

import io.redoubt.benchmarks.Failover.Fault;
import io.redoubt.benchmarks.Row.Setup;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;

/** Everything that is measured. A new peer needs a {@link Deployment} and a line here. */
final class Rows {
  private static final int IN_FLIGHT = 800;

  private static final Setup<RedoubtNodes> ONE_GROUP =
      new Setup<>("one group", RedoubtNodes.class, tools -> new RedoubtNodes(tools, 1));
  private static final Setup<RedoubtNodes> THREE_GROUPS =
      new Setup<>("three groups", RedoubtNodes.class, tools -> new RedoubtNodes(tools, 3));
  private static final Setup<RedisNodes> DURABLE_REDIS =
      new Setup<>("durable Redis", RedisNodes.class, RedisNodes::durable);
  private static final Setup<RedisNodes> PLAIN_REDIS =
      new Setup<>("plain Redis", RedisNodes.class, RedisNodes::plain);
  private static final Setup<EtcdNodes> ETCD = new Setup<>("etcd", EtcdNodes.class, EtcdNodes::new);

  static final List<Row> ALL =
      List.of(
          resp("one-set-1", ONE_GROUP, SET, 1, 1, 0.65, 1.0),
          resp("one-set-50", ONE_GROUP, SET, 50, 1, 1.1, 2.0),
          resp("one-set-50x16", ONE_GROUP, SET, 50, 16, 1.25, 2.0),
          resp("one-get-50", ONE_GROUP, GET, 50, 1, 0.9, 1.0),
          resp("one-get-50x16", ONE_GROUP, GET, 50, 16, 0.7, 1.2),
          resp("three-set-50", THREE_GROUPS, SET, 50, 1, 0.6, 1.0),
          resp("three-set-50x16", THREE_GROUPS, SET, 50, 16, 0.4, 1.0),
          resp("three-get-50x16", THREE_GROUPS, GET, 50, 16, 0.25, 0.7),
          sdk("sdk-set", SET, 10, 20),
          sdk("sdk-get", GET, 28, 55),
          failover("failover-kill", "`kill -9`", Fault.KILL, 0.4, 0.15),
          failover("failover-freeze", "a freeze", Fault.FREEZE, 1.0, 0.5));

  private Rows() {}

  private static Row resp(
      String name,
      Setup<RedoubtNodes> ours,
      Access access,
      int connections,
      int pipeline,
      double floor,
      double goal) {
    String work =
        "RESP, %s: %s, %d connection%s%s"
            .formatted(
                ours.name(),
                access,
                connections,
                connections > 1 ? "s" : "",
                pipeline > 1 ? ", pipeline " + pipeline : "");
    BiFunction<Deployment.OverResp, Tools, Load> load =
        (system, tools) -> new RedisBenchmark(tools, system, access, connections, pipeline);
    Setup<RedisNodes> peer = access == SET ? DURABLE_REDIS : PLAIN_REDIS;
    return new Row(name, work, PER_SECOND, ours.under(load), peer.under(load), floor, goal);
  }

  private static Row sdk(String name, Access access, double floor, double goal) {
    String work =
        "SDK, three groups: %s, %d in flight"
            .formatted(access.name().toLowerCase(Locale.ROOT), IN_FLIGHT);
    BiFunction<Deployment.WithSdk, Tools, Load> load =
        (system, tools) -> new InFlight(system.connect(), access, IN_FLIGHT);
    return new Row(name, work, PER_SECOND, THREE_GROUPS.under(load), ETCD.under(load), floor, goal);
  }

  private static Row failover(String name, String event, Fault fault, double floor, double goal) {
    String work = "Writes stall after " + event + " of a leader";
    BiFunction<Deployment.WithLeader, Tools, Load> load =
        (system, tools) -> new Failover(system, fault);
    return new Row(
        name, work, MILLISECONDS, THREE_GROUPS.under(load), ETCD.under(load), floor, goal);
  }
}
