package io.redoubt.server.cluster;

import com.google.common.net.HostAndPort;
import io.redoubt.server.cluster.v1.Profile;
import java.time.Duration;
import java.util.Map;

/**
 * How a node takes part in its cluster.
 *
 * @param peers the peer address of every founder, this node included
 * @param peersGiven false if the operator named no peers
 * @param groups for a new cluster; 0 for as many as there are nodes
 */
public record MemberOptions(
    Profile profile,
    Map<String, HostAndPort> peers,
    boolean peersGiven,
    int groups,
    int replicas,
    boolean leaseReads,
    long snapshotLogBytes,
    Duration requestTimeout) {

  String id() {
    return profile.getMember().getId();
  }
}
