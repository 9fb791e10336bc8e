package io.redoubt.server.command.sort;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Parse;
import io.redoubt.server.command.Span;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What follows SORT's key. Of options that conflict, the last counts. */
final class SortOptions {
  private enum Option {
    ASC,
    DESC,
    ALPHA,
    LIMIT,
    BY,
    GET,
    STORE
  }

  final List<KeyPattern> gets = new ArrayList<>();
  boolean descending;
  boolean alpha;

  /** Whether any BY had no {@code *}, which leaves the elements in the order that they have. */
  boolean unsorted;

  @Nullable KeyPattern by;
  @Nullable Bytes store;
  private long offset;
  private long count = -1;

  SortOptions(Args args, boolean mayStore) {
    int at = 2;
    while (at < args.size()) {
      switch (Parse.keyword(args.get(at++), Option.values())) {
        case ASC -> descending = false;
        case DESC -> descending = true;
        case ALPHA -> alpha = true;
        case LIMIT -> {
          Bytes second = Parse.operand(args, at + 1);
          offset = Parse.integer(args.get(at));
          count = Parse.integer(second);
          at += 2;
        }
        case BY -> {
          by = new KeyPattern(Parse.operand(args, at++));
          unsorted |= !by.makesKeys();
        }
        case GET -> gets.add(new KeyPattern(Parse.operand(args, at++)));
        case STORE -> {
          if (!mayStore) {
            throw CommandException.syntax();
          }
          store = Parse.operand(args, at++);
        }
      }
    }
  }

  /** The places in the order that LIMIT keeps. */
  Span window(int size) {
    long from = Math.min(Math.max(offset, 0), size);
    return new Span(from, count < 0 ? size : from + Math.min(count, size - from));
  }
}
