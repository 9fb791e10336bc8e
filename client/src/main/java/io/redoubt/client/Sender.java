package io.redoubt.client;

import static java.util.Objects.requireNonNull;

import io.redoubt.client.internal.stream.Dispatcher;
import io.redoubt.proto.wire.Reply;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Where the definition of a command starts: it knows the codecs and the form of the call. */
final class Sender<K, V> {
  final Dispatcher dispatcher;
  final @Nullable Fence fence;
  final Codec<K> keys;
  final Codec<V> values;
  final boolean fromReplicas;
  final boolean blocking;

  /** If there is one, commands are added to it rather than sent. */
  @Nullable Transaction<K, V> transaction;

  final Function<Reply, K> key;
  final Function<Reply, V> value;
  final Function<Reply, Optional<V>> optionalValue;
  final Function<Reply, List<V>> valueList;
  final Function<Reply, List<Scored<V>>> scoredList;

  Sender(
      Dispatcher dispatcher,
      @Nullable Fence fence,
      Codec<K> keys,
      Codec<V> values,
      boolean fromReplicas,
      boolean blocking) {
    this.dispatcher = dispatcher;
    this.fence = fence;
    this.keys = requireNonNull(keys);
    this.values = requireNonNull(values);
    this.fromReplicas = fromReplicas;
    this.blocking = blocking;
    this.key = reply -> keys.decode(Decoders.bytes(reply).toArray());
    this.value = reply -> values.decode(Decoders.bytes(reply).toArray());
    this.optionalValue = Decoders.optional(value);
    this.valueList = Decoders.list(value);
    this.scoredList =
        Decoders.pairs((member, score) -> new Scored<>(value.apply(member), Decoders.real(score)));
  }

  Sender<K, V> with(@Nullable Fence otherFence, boolean blocks) {
    return new Sender<>(dispatcher, otherFence, keys, values, false, blocks);
  }

  Sender<K, V> queueingIn(Transaction<K, V> target) {
    Sender<K, V> queueing = with(null, false);
    queueing.transaction = target;
    return queueing;
  }

  /** Starts a command that can never change anything, and so skips the log. */
  Draft<K, V> read(String name) {
    return new Draft<>(this, name, false);
  }

  Draft<K, V> write(String name) {
    return new Draft<>(this, name, true);
  }
}
