package io.redoubt.server.value;

import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Packer;
import io.redoubt.proto.wire.Unpacker;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** A collection, and a replica's twin of it that is restored from each snapshot. */
public final class Twins<V extends Sampled<?>> implements ChunkedValue.ChunkSink {
  public static final SipHash HASHER = new SipHash(3, 4);

  private final Class<V> type;
  private final Map<Long, Bytes> chunks = new TreeMap<>();
  private V value;
  private V twin;
  private V frozen;
  private List<Object> frozenChanges = List.of();

  public Twins(Class<V> type, V empty) {
    this.type = type;
    value = empty;
    twin = empty;
    frozen = empty;
  }

  public static List<Bytes> partsOf(CollectionValue collection) {
    List<Bytes> parts = new ArrayList<>();
    collection.forEachPart(parts::add);
    return parts;
  }

  /** All that a snapshot reads of a value that has been forked. */
  private static List<Object> changesOf(Value value) {
    List<Object> changes = new ArrayList<>();
    if (value instanceof ChunkedValue chunked) {
      chunked.saveChangedChunks(
          new ChunkedValue.ChunkSink() {
            @Override
            public void put(long number, Bytes chunk) {
              changes.add(Map.entry(number, chunk));
            }

            @Override
            public void remove(long number) {
              changes.add(number);
            }
          });
    }
    return changes;
  }

  public V value() {
    return value;
  }

  public void change(UnaryOperator<V> change) {
    value = change.apply(value);
    twin = change.apply(twin);
  }

  /** Checks that the twin has kept in step and the last snapshot's value has not moved. */
  public void checkAndSnapshot() {
    assertThat(changesOf(frozen)).isEqualTo(frozenChanges);
    assertThat(partsOf(twin)).isEqualTo(partsOf(value));
    assertThat(twin.encoding()).isEqualTo(value.encoding());
    assertThat(twin.footprint()).isEqualTo(value.footprint());
    if (value.size() > 0) {
      assertThat((Object) twin.random(new SplittableRandom(1)))
          .isEqualTo(value.random(new SplittableRandom(1)));
    }

    frozen = value;
    frozenChanges = changesOf(value);
    if (frozen instanceof ChunkedValue chunked) {
      value = type.cast(chunked.fork());
      chunked.saveChangedChunks(this);
    }
    Packer head = new Packer(16);
    ValueCodec.packHead(frozen, head);
    twin = type.cast(ValueCodec.unpack(new Unpacker(head.toBytes()), chunks, HASHER));
  }

  @Override
  public void put(long number, Bytes chunk) {
    chunks.put(number, chunk);
  }

  @Override
  public void remove(long number) {
    chunks.remove(number);
  }
}
