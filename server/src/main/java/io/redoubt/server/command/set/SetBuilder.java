package io.redoubt.server.command.set;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.server.command.Context;
import io.redoubt.server.value.set.SetValue;

/** A new set, whose memory is reserved as it grows. */
final class SetBuilder {
  /**
   * Each reservation is larger than needed by one part in this many, so that a command which waits
   * for evictions is not run again for every member.
   */
  private static final int SLACK = 16;

  private final Context context;
  private final boolean stored;
  private SetValue set;
  private long reserved;

  private SetBuilder(Context context, SetValue empty, boolean stored) {
    this.context = context;
    this.set = empty;
    this.stored = stored;
  }

  /** A set that lives only as long as the command. */
  static SetBuilder scratch(Context context) {
    return new SetBuilder(context, SetValue.empty(), false);
  }

  /** A set for the keyspace, which grows from {@code empty}. */
  static SetBuilder stored(Context context, SetValue empty) {
    return new SetBuilder(context, empty, true);
  }

  void add(Bytes member) {
    // The check comes first, as a member may be huge.
    if (set.footprint() + member.length() > reserved && !set.contains(member)) {
      long needed = set.footprint() + member.length();
      reserve(needed + needed / SLACK);
    }
    set = set.add(member, context.encodings());
  }

  void remove(Bytes member) {
    set = set.remove(member);
  }

  SetValue build() {
    return set;
  }

  private void reserve(long total) {
    if (stored) {
      context.reserve(total);
    } else {
      context.reserveScratch(total - reserved);
    }
    reserved = total;
  }
}
