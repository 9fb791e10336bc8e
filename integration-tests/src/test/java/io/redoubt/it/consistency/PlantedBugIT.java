package io.redoubt.it.consistency;

import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.it.harness.Cluster;
import io.redoubt.it.harness.ClusterNode;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Shows that the workload and the checker, end to end, notice a store that misbehaves. */
class PlantedBugIT {
  @AutoClose private static final Cluster cluster = Cluster.builder().nodes(1).start();

  @ParameterizedTest
  @EnumSource
  void checkerCatchesAProxyThat(LyingProxy.Bug bug) throws IOException {
    ClusterNode node = cluster.node(0);
    try (LyingProxy proxy = new LyingProxy(node.connect(), bug);
        Workload workload = new Workload(bug.name(), 1, node)) {
      workload.add(new SocketClient(proxy.port()));
      workload.awaitProgress(1000);

      assertThat(Checker.check(workload.finish(node.port())))
          .extracting(Anomaly::kind)
          .contains(bug.symptom);
    }
  }
}
