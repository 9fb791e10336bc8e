package io.redoubt.server.command.zset;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.Context;
import io.redoubt.server.value.Doubles;
import io.redoubt.server.value.zset.Scored;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.ObjDoubleConsumer;

/** Gathers members, with or without their scores, for a reply. It can refuse a large one. */
final class Listing implements ObjDoubleConsumer<Bytes> {
  private final Context context;
  private final boolean withScores;
  private final List<Reply> items = new ArrayList<>();

  Listing(Context context, boolean withScores) {
    this.context = context;
    this.withScores = withScores;
  }

  static Reply score(double score) {
    return new Reply.Real(Doubles.format(score));
  }

  static Reply scoreOrNil(OptionalDouble score) {
    return score.isPresent() ? score(score.getAsDouble()) : Reply.NIL;
  }

  @Override
  public void accept(Bytes member, double score) {
    items.add(context.element(member));
    if (withScores) {
      context.reserveScratch(2L * Reply.OVERHEAD_BYTES);
      items.add(score(score));
    }
  }

  void add(Scored entry) {
    accept(entry.member(), entry.score());
  }

  List<Reply> items() {
    return items;
  }

  Reply reply() {
    return withScores ? Reply.pairs(items) : Reply.array(items);
  }
}
