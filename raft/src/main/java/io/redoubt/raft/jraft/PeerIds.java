package io.redoubt.raft.jraft;

import com.alipay.sofa.jraft.entity.PeerId;
import com.alipay.sofa.jraft.util.Endpoint;
import org.jspecify.annotations.Nullable;

/** JRaft stores peers as host and port. Ours is a node id, so no address ever enters a log. */
final class PeerIds {
  private static final String PREFIX = "n-";

  private PeerIds() {}

  static PeerId of(String node) {
    return new PeerId(PREFIX + node, 1);
  }

  static String nodeOf(Endpoint endpoint) {
    return endpoint.getIp().substring(PREFIX.length());
  }

  static @Nullable String nodeOf(@Nullable PeerId peer) {
    return peer == null || peer.isEmpty() ? null : nodeOf(peer.getEndpoint());
  }
}
