package io.redoubt.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.collect.Lists;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Reads the shapes that replies have. Errors never get this far. */
final class Decoders {
  private Decoders() {}

  static long number(Reply reply) {
    return as(Reply.Int.class, reply).value();
  }

  static boolean isOne(Reply reply) {
    return number(reply) == 1;
  }

  static boolean isPresent(Reply reply) {
    return !(reply instanceof Reply.Nil);
  }

  static Bytes bytes(Reply reply) {
    if (reply instanceof Reply.Status status) {
      return Bytes.wrap(status.text().getBytes(ISO_8859_1));
    }
    if (reply instanceof Reply.Real real) {
      return real.text();
    }
    return as(Reply.Bulk.class, reply).bytes();
  }

  static String text(Reply reply) {
    return bytes(reply).toString();
  }

  /** Some commands send a floating-point number as a plain string. */
  static double real(Reply reply) {
    return Double.parseDouble(text(reply).replace("inf", "Infinity"));
  }

  static List<Reply> items(Reply reply) {
    return as(Reply.Aggregate.class, reply).items();
  }

  static OptionalLong optionalNumber(Reply reply) {
    return isPresent(reply) ? OptionalLong.of(number(reply)) : OptionalLong.empty();
  }

  static OptionalDouble optionalReal(Reply reply) {
    return isPresent(reply) ? OptionalDouble.of(real(reply)) : OptionalDouble.empty();
  }

  static <T> Function<Reply, Optional<T>> optional(Function<Reply, T> decoder) {
    return reply -> isPresent(reply) ? Optional.of(decoder.apply(reply)) : Optional.empty();
  }

  static <T> Function<Reply, List<T>> list(Function<Reply, T> decoder) {
    return reply -> items(reply).stream().map(decoder).toList();
  }

  /** For an aggregate of any shape whose items alternate. */
  static <T> Function<Reply, List<T>> pairs(BiFunction<Reply, Reply, T> decoder) {
    return reply ->
        Lists.partition(items(reply), 2).stream()
            .map(pair -> decoder.apply(pair.get(0), pair.get(1)))
            .toList();
  }

  static <T> Function<Reply, Optional<T>> first(Function<Reply, List<T>> decoder) {
    return reply -> decoder.apply(reply).stream().findFirst();
  }

  private static <T extends Reply> T as(Class<T> kind, Reply reply) {
    if (!kind.isInstance(reply)) {
      throw new IllegalStateException(
          "The reply is of kind %s, not %s"
              .formatted(reply.getClass().getSimpleName(), kind.getSimpleName()));
    }
    return kind.cast(reply);
  }
}
