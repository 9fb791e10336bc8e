package io.redoubt.server.command.zset;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.server.command.Context;
import io.redoubt.server.keyspace.WrongTypeException;
import io.redoubt.server.value.Value;
import io.redoubt.server.value.set.SetValue;
import io.redoubt.server.value.zset.SortedSetValue;
import java.util.OptionalDouble;
import java.util.function.ObjDoubleConsumer;

/** A key that {@link Algebra} reads: a sorted set, or a set whose scores are all 1. */
interface Operand {
  /** Entries in one {@link #step}. */
  int STEP = 64;

  int size();

  OptionalDouble score(Bytes member);

  /** Visits some entries from a cursor on, and gives the next, or 0 at the end. */
  long step(long cursor, ObjDoubleConsumer<Bytes> visitor);

  default void forEach(ObjDoubleConsumer<Bytes> visitor) {
    long cursor = 0;
    do {
      cursor = step(cursor, visitor);
    } while (cursor != 0);
  }

  static Operand find(Context context, Bytes key) {
    Value value = context.db().use(key);
    if (value instanceof SetValue set) {
      return new Plain(set);
    }
    if (value instanceof SortedSetValue set) {
      return new Sorted(set);
    }
    if (value != null) {
      throw new WrongTypeException();
    }
    return new Sorted(SortedSetValue.empty());
  }

  /** A set. */
  record Plain(SetValue set) implements Operand {
    @Override
    public int size() {
      return set.size();
    }

    @Override
    public OptionalDouble score(Bytes member) {
      return set.contains(member) ? OptionalDouble.of(1) : OptionalDouble.empty();
    }

    @Override
    public long step(long cursor, ObjDoubleConsumer<Bytes> visitor) {
      return set.scan(cursor, STEP, member -> visitor.accept(member, 1));
    }
  }

  /** A sorted set, whose cursor is a rank. */
  record Sorted(SortedSetValue set) implements Operand {
    @Override
    public int size() {
      return set.size();
    }

    @Override
    public OptionalDouble score(Bytes member) {
      return set.score(member);
    }

    @Override
    public long step(long cursor, ObjDoubleConsumer<Bytes> visitor) {
      int to = (int) Math.min(size(), cursor + STEP);
      set.visit((int) cursor, to, false, visitor);
      return to == size() ? 0 : to;
    }
  }
}
