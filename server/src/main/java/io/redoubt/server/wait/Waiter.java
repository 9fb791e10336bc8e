package io.redoubt.server.wait;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Invocation;
import io.redoubt.proto.wire.Packer;
import io.redoubt.proto.wire.Reply;
import io.redoubt.proto.wire.ReplyCodec;
import io.redoubt.proto.wire.Unpacker;
import java.util.ArrayList;
import java.util.List;

/**
 * A parked command. It is run again whenever one of its topics changes, until it has a reply.
 *
 * @param ticket names it to its origin; earlier waiters have lower tickets
 * @param since when it was parked, in steady time
 * @param onTimeout its reply if its origin cancels it
 */
public record Waiter(
    long ticket,
    long session,
    long since,
    int database,
    Args args,
    List<Topic> topics,
    Reply onTimeout) {
  private static final int OVERHEAD_BYTES = 320;
  private static final int PART_OVERHEAD_BYTES = 56;
  private static final int TOPIC_OVERHEAD_BYTES = 256;

  /** The bytes that a waiter is charged. */
  public static long footprint(Args args, List<Topic> topics) {
    long bytes = OVERHEAD_BYTES + args.packedSize() + (long) PART_OVERHEAD_BYTES * args.size();
    for (Topic topic : topics) {
      bytes += TOPIC_OVERHEAD_BYTES + topic.name().length();
    }
    return bytes;
  }

  long footprint() {
    return footprint(args, topics);
  }

  Bytes pack() {
    Packer out = new Packer(128).varint(ticket).fixed64(session).varint(since);
    out.sized(ReplyCodec.packAll(List.of(onTimeout))).varint(topics.size());
    topics.forEach(topic -> topic.packInto(out));
    new Invocation(0, database, args).packInto(out);
    return out.toBytes();
  }

  static Waiter unpack(Bytes packed) {
    Unpacker in = new Unpacker(packed);
    long ticket = in.varint();
    long session = in.fixed64();
    long since = in.varint();
    Reply onTimeout = ReplyCodec.unpackAll(in.sized()).get(0);
    List<Topic> topics = new ArrayList<>();
    for (int left = in.count(); left > 0; left--) {
      topics.add(Topic.unpack(in));
    }
    Invocation command = Invocation.unpackAll(in.rest()).get(0);
    return new Waiter(
        ticket, session, since, command.database(), command.args(), topics, onTimeout);
  }
}
