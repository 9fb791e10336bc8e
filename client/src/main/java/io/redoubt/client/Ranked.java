package io.redoubt.client;

import io.redoubt.proto.wire.Reply;
import java.util.List;

/** Where a member stands in a sorted set. The first has rank 0. */
public record Ranked(long rank, double score) {
  static Ranked decode(Reply reply) {
    List<Reply> parts = Decoders.items(reply);
    return new Ranked(Decoders.number(parts.get(0)), Decoders.real(parts.get(1)));
  }
}
