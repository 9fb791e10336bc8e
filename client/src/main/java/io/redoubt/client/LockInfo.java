package io.redoubt.client;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import io.redoubt.proto.wire.Reply;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * A lock that is held. The owner, token and time left are those of its oldest hold.
 *
 * @param timeLeft until the lease ends, by the leader's clock
 * @param holders more than 1 only for read locks and semaphores
 */
public record LockInfo(
    String name, String owner, long fencingToken, Duration timeLeft, long waiters, long holders) {

  static Optional<LockInfo> decodeIfHeld(Reply reply) {
    return reply.equals(Reply.map(List.of()))
        ? Optional.empty()
        : Decoders.optional(LockInfo::decode).apply(reply);
  }

  static LockInfo decode(Reply reply) {
    Map<String, Reply> fields =
        ImmutableMap.copyOf(
            Decoders.pairs((field, value) -> Map.entry(Decoders.text(field), value)).apply(reply));
    Function<String, Reply> field = name -> requireNonNull(fields.get(name), name);
    return new LockInfo(
        Decoders.text(field.apply("name")),
        Decoders.text(field.apply("owner")),
        Decoders.number(field.apply("token")),
        Duration.ofMillis(Decoders.number(field.apply("ttl"))),
        Decoders.number(field.apply("waiters")),
        Decoders.number(field.apply("holders")));
  }
}
