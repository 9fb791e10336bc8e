package io.redoubt.server.command.bitmap;

import static io.redoubt.server.keyspace.Database.NO_DEADLINE;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Context;
import io.redoubt.server.command.Parse;
import io.redoubt.server.command.string.Substrings;
import io.redoubt.server.keyspace.KeyEvent;
import io.redoubt.server.value.StringValue;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.Iterator;
import java.util.Map;
import java.util.TreeMap;

/** BITOP. Each source is read once however often it is named, so the data bounds the work. */
enum BitOp {
  AND,
  OR,
  XOR,
  NOT;

  /** A source, as a view in a sorted map. */
  private static final int SOURCE_BYTES = 96;

  static Reply run(Context context, Args args) {
    BitOp operation = Parse.keyword(args.get(1), values());
    if (operation == NOT && args.size() != 4) {
      throw new CommandException("ERR BITOP NOT must be called with a single source key.");
    }
    context.reserveScratch((long) args.size() * SOURCE_BYTES);
    Map<Bytes, StringValue> sources = new TreeMap<>();
    int longest = 0;
    int shortest = Integer.MAX_VALUE;
    for (int i = 3; i < args.size(); i++) {
      StringValue source = Substrings.findOrEmpty(context, args.get(i));
      longest = Math.max(longest, source.length());
      shortest = Math.min(shortest, source.length());
      if (sources.put(args.get(i), source) != null && operation == XOR) {
        sources.remove(args.get(i));
      }
    }
    if (longest == 0) {
      context.db().remove(args.get(2));
      return Reply.ZERO;
    }
    context.reserve(longest);
    StringValue result = operation.combine(sources.values(), operation == AND ? shortest : longest);
    context.db().put(args.get(2), result.write(longest, Bytes.EMPTY), NO_DEADLINE, KeyEvent.SET);
    return Reply.of(longest);
  }

  /** The first {@code length} bytes of the result. It drops each source as that runs out. */
  private StringValue combine(Collection<StringValue> sources, int length) {
    StringValue result = StringValue.empty();
    for (int start = 0; start < length; start += Words.SLICE_BYTES) {
      int size = Math.min(Words.SLICE_BYTES, length - start);
      long[] words = new long[(size + Long.BYTES - 1) / Long.BYTES];
      if (this == AND) {
        Words.invert(words);
      }
      for (Iterator<StringValue> each = sources.iterator(); each.hasNext(); ) {
        StringValue source = each.next();
        if (source.length() <= start) {
          each.remove();
        } else {
          merge(Words.slice(source, start, Math.min(source.length(), length)), words);
        }
      }
      ByteBuffer bytes = ByteBuffer.allocate(words.length * Long.BYTES);
      bytes.asLongBuffer().put(words);
      result = result.write(start, Bytes.wrap(bytes.array(), 0, size));
    }
    return result;
  }

  private void merge(long[] source, long[] into) {
    for (int i = 0; i < source.length; i++) {
      into[i] =
          switch (this) {
            case AND -> into[i] & source[i];
            case OR -> into[i] | source[i];
            case XOR -> into[i] ^ source[i];
            case NOT -> ~source[i];
          };
    }
  }
}
