package io.redoubt.server.machine;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Packer;
import io.redoubt.proto.wire.Unpacker;
import io.redoubt.server.command.Limits;
import io.redoubt.server.keyspace.EventFilter;
import io.redoubt.server.keyspace.EvictionPolicy;
import io.redoubt.server.value.EncodingLimits;
import java.util.BitSet;

/**
 * A group's share of the cluster map and its settings.
 *
 * @param slots those that the group owns; nobody changes the set
 */
public record GroupConfig(Limits limits, BitSet slots, EventFilter events) {
  /** Until its log says otherwise, a group owns nothing. */
  static final GroupConfig NONE = new GroupConfig(new Limits(0, 0, 0, 0), new BitSet());

  /** With no keyspace notifications. */
  public GroupConfig(Limits limits, BitSet slots) {
    this(limits, slots, EventFilter.NONE);
  }

  public long version() {
    return limits.version();
  }

  void packInto(Packer out) {
    out.varint(limits.version()).varint(limits.memoryBytes()).varint(limits.transitBytes());
    out.varint(limits.maxStringBytes()).sized(Bytes.utf8(limits.policy().name()));
    limits.encodings().components().forEach(out::zigzag);
    out.sized(Bytes.wrap(slots.toByteArray())).varint(events.bits());
  }

  static GroupConfig unpack(Unpacker in) {
    Limits limits =
        new Limits(
            in.varint(),
            in.varint(),
            in.varint(),
            Math.toIntExact(in.varint()),
            EvictionPolicy.valueOf(in.sized().toString()),
            EncodingLimits.of(() -> Math.toIntExact(in.zigzag())));
    return new GroupConfig(
        limits,
        BitSet.valueOf(in.sized().toArray()),
        new EventFilter(Math.toIntExact(in.varint())));
  }
}
