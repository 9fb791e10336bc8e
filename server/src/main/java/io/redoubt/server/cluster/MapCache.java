package io.redoubt.server.cluster;

import io.redoubt.server.cluster.v1.ClusterState;
import io.redoubt.server.machine.GroupConfig;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;

/**
 * The newest cluster state that this node has seen. Data flows by it while the meta group elects.
 */
final class MapCache {
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
  private volatile View view;

  /** A state, and what follows from it. */
  record View(ClusterState state, Map<String, String> settings, List<GroupConfig> groups) {
    static View of(ClusterState state) {
      List<GroupConfig> groups =
          IntStream.range(0, state.getMap().getGroupsCount())
              .mapToObj(group -> Settings.configOf(state, group))
              .toList();
      return new View(state, Settings.inForce(state), groups);
    }
  }

  MapCache(ClusterState first) {
    view = View.of(first);
  }

  View view() {
    return view;
  }

  void onChange(Runnable listener) {
    listeners.add(listener);
  }

  synchronized void offer(ClusterState state) {
    if (state.getMap().getVersion() > view.state().getMap().getVersion()) {
      view = View.of(state);
      listeners.forEach(Runnable::run);
    }
  }
}
