package io.redoubt.server.metrics;

import io.redoubt.proto.v1.GetNodeStatusResponse;
import java.util.List;

/** What one node has done since it started. */
public record Activity(
    Traffic resp, Traffic grpc, Histogram syncs, SlowLog slowLog, CommandStats commands) {
  public Activity() {
    this(
        new Traffic("resp"),
        new Traffic("grpc"),
        new Histogram(),
        new SlowLog(),
        new CommandStats());
  }

  public List<Traffic> traffic() {
    return List.of(resp, grpc);
  }

  public GetNodeStatusResponse.Totals totals() {
    List<Traffic.Meter> meters = traffic().stream().flatMap(t -> t.meters().stream()).toList();
    return GetNodeStatusResponse.Totals.newBuilder()
        .setCommands(meters.stream().mapToLong(meter -> meter.commands().sum()).sum())
        .setTimedCommands(meters.stream().mapToLong(meter -> meter.latency().count()).sum())
        .setCommandSeconds(meters.stream().mapToDouble(m -> m.latency().totalSeconds()).sum())
        .setSyncs(syncs.count())
        .setSyncSeconds(syncs.totalSeconds())
        .build();
  }
}
