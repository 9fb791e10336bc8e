package io.redoubt.server.machine;

import io.redoubt.proto.origin.Request;
import io.redoubt.proto.slot.Slots;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.MalformedException;
import io.redoubt.proto.wire.Packer;
import io.redoubt.proto.wire.Unpacker;
import io.redoubt.server.keyspace.KeyPlace;
import java.util.ArrayList;
import java.util.List;

/**
 * A data group's log entry. It carries the only time and the only randomness that its commands may
 * see. {@code docs/storage.md} gives the layout.
 *
 * @param time the leader's, in Unix milliseconds
 * @param term in which the leader stamped it
 * @param monotonicMillis the leader's, which means nothing in another term
 */
public record LogEntry(long time, long term, long monotonicMillis, long seed, List<Step> steps) {
  private static final int VERSION = 1;
  private static final int HEADER_BYTES = 56;
  private static final int KEY_PLACE_BYTES = 8;

  /** An upper bound on the packed size of a step, near enough to size an entry by. */
  public static int sizeOf(Step step) {
    if (step instanceof Step.FromOrigin from && from.request() instanceof Request.Write write) {
      return HEADER_BYTES + write.commands().length() + Long.BYTES * write.news().cancels().size();
    }
    if (step instanceof Step.Expire expire) {
      return HEADER_BYTES + KEY_PLACE_BYTES * expire.keys().size();
    }
    if (step instanceof Step.Evict evict) {
      return HEADER_BYTES + KEY_PLACE_BYTES * evict.keys().size();
    }
    return HEADER_BYTES + (step instanceof Step.Configure ? Slots.COUNT / 4 : 0);
  }

  public byte[] pack() {
    int size = HEADER_BYTES;
    for (Step step : steps) {
      size += sizeOf(step);
    }
    Packer out = new Packer(size).octet(VERSION).varint(time);
    out.varint(term).zigzag(monotonicMillis).fixed64(seed);
    for (Step step : steps) {
      pack(step, out);
    }
    return out.toArray();
  }

  private static void pack(Step step, Packer out) {
    if (step instanceof Step.FromOrigin from) {
      pack(from.request(), out);
    } else if (step instanceof Step.Expire expire) {
      packKeys(expire.keys(), out.octet('X'));
    } else if (step instanceof Step.Evict evict) {
      packKeys(evict.keys(), out.octet('E').varint(evict.targetBytes()));
    } else if (step instanceof Step.EndIdleSessions idle) {
      out.octet('I').varint(idle.usedBefore());
    } else if (step instanceof Step.Attend attend) {
      out.octet('A').fixed64(attend.session()).octet(attend.present() ? 1 : 0);
    } else {
      ((Step.Configure) step).config().packInto(out.octet('G'));
    }
  }

  private static void packKeys(List<KeyPlace> keys, Packer out) {
    out.varint(keys.size());
    keys.forEach(key -> out.octet(key.database()).varint(key.position()));
  }

  private static List<KeyPlace> unpackKeys(Unpacker in) {
    List<KeyPlace> keys = new ArrayList<>();
    for (int left = in.count(); left > 0; left--) {
      keys.add(new KeyPlace(in.octet(), in.varint()));
    }
    return keys;
  }

  private static void pack(Request request, Packer out) {
    if (request instanceof Request.Write write) {
      out.octet(write.more() ? 'P' : 'W').fixed64(write.session());
      out.varint(write.number()).varint(write.confirmed()).sized(write.commands());
      out.varint(write.news().heard()).varint(write.news().cancels().size());
      write.news().cancels().forEach(out::varint);
    } else if (request instanceof Request.Open open) {
      out.octet('O').fixed64(open.replaces());
    } else {
      out.octet('C').fixed64(((Request.Close) request).session());
    }
  }

  /** The batches in the result are views of {@code packed}. */
  public static LogEntry unpack(byte[] packed) {
    Unpacker in = new Unpacker(Bytes.wrap(packed));
    if (in.octet() != VERSION) {
      throw new MalformedException("a log entry was written by a newer Redoubt");
    }
    LogEntry entry =
        new LogEntry(in.varint(), in.varint(), in.zigzag(), in.fixed64(), new ArrayList<>());
    while (in.hasMore()) {
      entry.steps.add(unpackStep(in));
    }
    return entry;
  }

  private static Request.News unpackNews(Unpacker in) {
    long heard = in.varint();
    List<Long> cancels = new ArrayList<>(0);
    for (int left = in.count(); left > 0; left--) {
      cancels.add(in.varint());
    }
    return new Request.News(heard, cancels);
  }

  private static Step unpackStep(Unpacker in) {
    int tag = in.octet();
    return switch (tag) {
      case 'W', 'P' ->
          new Step.FromOrigin(
              new Request.Write(
                  in.fixed64(), in.varint(), in.varint(), in.sized(), tag == 'P', unpackNews(in)));
      case 'A' -> new Step.Attend(in.fixed64(), in.octet() == 1);
      case 'O' -> new Step.FromOrigin(new Request.Open(in.fixed64()));
      case 'C' -> new Step.FromOrigin(new Request.Close(in.fixed64()));
      case 'X' -> new Step.Expire(unpackKeys(in));
      case 'E' -> new Step.Evict(in.varint(), unpackKeys(in));
      case 'I' -> new Step.EndIdleSessions(in.varint());
      case 'G' -> new Step.Configure(GroupConfig.unpack(in));
      default -> throw new MalformedException("a log entry has a step of unknown kind " + tag);
    };
  }
}
