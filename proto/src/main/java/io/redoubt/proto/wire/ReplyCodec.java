package io.redoubt.proto.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.List;

/** The packed form of replies. Snapshots hold it too, so a tag never changes its meaning. */
public final class ReplyCodec {
  private static final int MAX_DEPTH = 128;

  private ReplyCodec() {}

  public static Bytes packAll(List<Reply> replies) {
    long expected = 0;
    for (Reply reply : replies) {
      expected += Reply.weigh(reply);
    }
    Packer out = new Packer(Math.toIntExact(expected));
    replies.forEach(reply -> pack(reply, out));
    return out.toBytes();
  }

  /** Reads replies to the end. Their strings are views of {@code packed}. */
  public static List<Reply> unpackAll(Bytes packed) {
    List<Reply> replies = new ArrayList<>();
    Unpacker in = new Unpacker(packed);
    while (in.hasMore()) {
      replies.add(unpack(in, 0));
    }
    return replies;
  }

  private static void pack(Reply reply, Packer out) {
    if (reply.equals(Reply.OK)) {
      out.octet('K');
    } else if (reply instanceof Reply.Bulk bulk) {
      out.octet('$').sized(bulk.bytes());
    } else if (reply instanceof Reply.Int number) {
      out.octet(':').zigzag(number.value());
    } else if (reply instanceof Reply.Nil nil) {
      out.octet(nil == Reply.Nil.BULK ? '_' : 'N');
    } else if (reply instanceof Reply.Aggregate aggregate) {
      out.octet(tagOf(aggregate.shape())).varint(aggregate.items().size());
      aggregate.items().forEach(item -> pack(item, out));
    } else if (reply instanceof Reply.Real real) {
      out.octet(',').sized(real.text());
    } else if (reply instanceof Reply.Status status) {
      packText('+', status.text(), out);
    } else if (reply instanceof Reply.Refusal refusal) {
      packText('-', refusal.text(), out);
    } else if (reply instanceof Reply.Verbatim verbatim) {
      out.octet('=').sized(verbatim.bytes());
    } else if (reply instanceof Reply.Parked parked) {
      out.octet('W').varint(parked.ticket()).varint(parked.millis());
    } else {
      Reply.Failure failure = (Reply.Failure) reply;
      packText(tagOf(failure.code()), failure.detail(), out);
    }
  }

  private static void packText(char tag, String text, Packer out) {
    out.octet(tag).sized(Bytes.wrap(text.getBytes(ISO_8859_1)));
  }

  private static char tagOf(Reply.Shape shape) {
    return switch (shape) {
      case ARRAY -> '*';
      case SET -> '~';
      case MAP -> '%';
      case PAIRS -> 'P';
    };
  }

  private static char tagOf(Reply.Code code) {
    return switch (code) {
      case CLUSTERDOWN -> 'D';
      case TRYAGAIN -> 'T';
      case UNCERTAIN -> 'U';
    };
  }

  private static Reply unpack(Unpacker in, int depth) {
    int tag = in.octet();
    return switch (tag) {
      case 'K' -> Reply.OK;
      case '$' -> new Reply.Bulk(in.sized());
      case ':' -> Reply.of(in.zigzag());
      case '_' -> Reply.Nil.BULK;
      case 'N' -> Reply.Nil.ARRAY;
      case '*' -> Reply.array(unpackItems(in, depth));
      case '~' -> Reply.set(unpackItems(in, depth));
      case '%' -> Reply.map(unpackItems(in, depth));
      case 'P' -> Reply.pairs(unpackItems(in, depth));
      case ',' -> new Reply.Real(in.sized());
      case '+' -> new Reply.Status(in.sized().latin1());
      case '-' -> new Reply.Refusal(in.sized().latin1());
      case '=' -> new Reply.Verbatim(in.sized());
      case 'W' -> new Reply.Parked(in.varint(), in.varint());
      case 'D' -> new Reply.Failure(Reply.Code.CLUSTERDOWN, in.sized().latin1());
      case 'T' -> new Reply.Failure(Reply.Code.TRYAGAIN, in.sized().latin1());
      case 'U' -> new Reply.Failure(Reply.Code.UNCERTAIN, in.sized().latin1());
      default -> throw new MalformedException("unknown reply tag " + tag);
    };
  }

  private static List<Reply> unpackItems(Unpacker in, int depth) {
    if (depth == MAX_DEPTH) {
      throw new MalformedException("a reply is nested more than " + MAX_DEPTH + " deep");
    }
    int count = in.count();
    List<Reply> items = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      items.add(unpack(in, depth + 1));
    }
    return items;
  }
}
