package io.redoubt.proto.slot;

import io.redoubt.proto.v1.ClusterMap;
import java.util.Arrays;

/** Which group owns each slot, by one version of the cluster map. */
public final class SlotMap {
  private final short[] groupOfSlot = new short[Slots.COUNT];

  public SlotMap(ClusterMap map) {
    for (int group = 0; group < map.getGroupsCount(); group++) {
      for (ClusterMap.SlotRange range : map.getGroups(group).getSlotsList()) {
        Arrays.fill(groupOfSlot, range.getFirst(), range.getLast() + 1, (short) group);
      }
    }
  }

  public int groupOf(int slot) {
    return groupOfSlot[slot];
  }
}
