package io.redoubt.server.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.redoubt.proto.slot.Slots;
import io.redoubt.proto.v1.ClusterMap;
import io.redoubt.server.cluster.v1.Charter;
import io.redoubt.server.cluster.v1.ClusterState;
import io.redoubt.server.cluster.v1.Profile;
import io.redoubt.server.value.SipHash;
import java.nio.ByteBuffer;
import java.util.List;

/** What every founder works out from the charter, each with the same result. */
final class Charters {
  private Charters() {}

  static List<String> founderIds(Charter charter) {
    return charter.getFoundersList().stream()
        .map(founder -> founder.getProfile().getMember().getId())
        .toList();
  }

  static String clusterId(Charter charter) {
    return derive(charter, "id").toString().substring(0, 32);
  }

  /** Clients see the cluster id, and must not be able to work this key out from it. */
  static SipHash keyHasher(Charter charter) {
    ByteBuffer key = ByteBuffer.wrap(derive(charter, "keys").asBytes());
    return new SipHash(key.getLong(), key.getLong());
  }

  private static HashCode derive(Charter charter, String purpose) {
    Hasher hasher = Hashing.sha256().newHasher().putString(purpose, UTF_8);
    charter.getFoundersList().forEach(founder -> hasher.putString(founder.getIncarnation(), UTF_8));
    return hasher.putInt(charter.getGroups()).putInt(charter.getReplicas()).hash();
  }

  /** Groups get equal runs of slots, and each begins its replicas one node after the last. */
  static ClusterState firstState(Charter charter) {
    ClusterState.Builder state = ClusterState.newBuilder();
    ClusterMap.Builder map = ClusterMap.newBuilder().setClusterId(clusterId(charter)).setVersion(1);
    for (Charter.Founder founder : charter.getFoundersList()) {
      Profile profile = founder.getProfile();
      map.addMembers(profile.getMember());
      state
          .putProfiles(profile.getMember().getId(), profile)
          .putAllSettings(profile.getSettingsMap());
    }
    List<String> ids = founderIds(charter);
    int groups = charter.getGroups();
    for (int number = 0; number < groups; number++) {
      ClusterMap.Group.Builder group = map.addGroupsBuilder();
      group
          .addSlotsBuilder()
          .setFirst(firstSlot(number, groups))
          .setLast(firstSlot(number + 1, groups) - 1);
      for (int replica = 0; replica < charter.getReplicas(); replica++) {
        group.addReplicas(ids.get((number + replica) % ids.size()));
      }
    }
    return state.setMap(map).build();
  }

  private static int firstSlot(int group, int groups) {
    return (group * Slots.COUNT + groups / 2) / groups;
  }
}
