package io.redoubt.server.machine;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Packer;
import io.redoubt.proto.wire.Reply;
import io.redoubt.proto.wire.ReplyCodec;
import io.redoubt.proto.wire.Unpacker;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;

/**
 * The replies of a session's parked commands. Letters are numbered from 1, and each is kept until
 * the origin says that it has heard it.
 */
final class Mailbox {
  /** An answer stops after this weight of letters, and the origin asks for the rest. */
  private static final long MAX_ANSWER_WEIGHT = 1 << 20;

  private final Deque<Letter> letters = new ArrayDeque<>(0);
  private long forgotten;
  private long weight;

  private record Letter(long ticket, Reply reply) {}

  long weight() {
    return weight;
  }

  void post(long ticket, Reply reply) {
    letters.add(new Letter(ticket, reply));
    weight += Reply.weigh(reply);
  }

  void forgetUpTo(long number) {
    for (; forgotten < number && !letters.isEmpty(); forgotten++) {
      weight -= Reply.weigh(letters.removeFirst().reply());
    }
  }

  /** The next letters after a number. Tickets and replies alternate. */
  List<Reply> after(long heard) {
    List<Reply> next = new ArrayList<>();
    long number = forgotten;
    long taken = 0;
    for (Letter letter : letters) {
      if (taken > MAX_ANSWER_WEIGHT) {
        break;
      }
      if (++number > heard) {
        next.add(Reply.of(letter.ticket()));
        next.add(letter.reply());
        taken += Reply.weigh(letter.reply());
      }
    }
    return next;
  }

  void copyFrom(Mailbox other) {
    letters.addAll(other.letters);
    forgotten = other.forgotten;
    weight = other.weight;
  }

  void save(Consumer<Bytes> parts) {
    Packer head = new Packer(16).varint(forgotten);
    letters.forEach(letter -> head.varint(letter.ticket()));
    parts.accept(head.toBytes());
    letters.forEach(letter -> parts.accept(ReplyCodec.packAll(List.of(letter.reply()))));
  }

  void restore(Iterator<Bytes> parts) {
    Unpacker head = new Unpacker(parts.next());
    forgotten = head.varint();
    while (head.hasMore()) {
      post(head.varint(), ReplyCodec.unpackAll(parts.next()).get(0));
    }
  }
}
