package io.redoubt.server.value;

import io.redoubt.proto.wire.Bytes;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/** A collection of distinct elements that can be picked at random. */
public interface Sampled<E> extends CollectionValue {
  /** Each element is equally likely. The collection must not be empty. */
  E random(RandomGenerator random);

  /** The visitor must not change the collection. */
  void forEach(Consumer<E> visitor);

  /** The field or member, which tells an element from the others. */
  Bytes nameOf(E element);
}
