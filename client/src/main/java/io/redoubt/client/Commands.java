package io.redoubt.client;

import io.redoubt.client.internal.stream.Dispatcher;
import io.redoubt.client.internal.stream.Pending;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * All commands in their blocking form. Each returns its result, or throws one of the exceptions in
 * {@link io.redoubt.client.error}. An interrupt ends the wait and stays set.
 *
 * @param <K> the type of keys
 * @param <V> the type of values
 */
public sealed class Commands<K, V>
    implements StringCommands<K, V>,
        BitmapCommands<K, V>,
        ListCommands<K, V>,
        BlockingPopCommands<K, V>,
        HashCommands<K, V>,
        SetCommands<K, V>,
        SortedSetCommands<K, V>,
        SortedSetRangeCommands<K, V>,
        SortedSetAlgebraCommands<K, V>,
        SortCommands<K, V>,
        ScriptCommands<K, V>,
        PubSubCommands<K, V>,
        KeyCommands<K, V>,
        DatabaseCommands<K, V>
    permits Redoubt {
  private final AsyncCommands<K, V> async;

  /** Its futures never complete: they are only for {@link #await}, on the thread that got them. */
  final AsyncCommands<K, V> awaitable;

  Commands(Dispatcher dispatcher, @Nullable Fence fence, Codec<K> keys, Codec<V> values) {
    this(dispatcher, fence, keys, values, false);
  }

  private Commands(
      Dispatcher dispatcher,
      @Nullable Fence fence,
      Codec<K> keys,
      Codec<V> values,
      boolean fromReplicas) {
    async = new AsyncCommands<>(new Sender<>(dispatcher, fence, keys, values, fromReplicas, false));
    awaitable =
        new AsyncCommands<>(new Sender<>(dispatcher, fence, keys, values, fromReplicas, true));
  }

  /** The same commands, returning futures. */
  public final AsyncCommands<K, V> async() {
    return async;
  }

  /** Starts a transaction. On a fenced view, all of it is fenced. */
  public final Transaction<K, V> transaction() {
    return new Transaction<>(async.sender);
  }

  /** The same commands, with keys and values as byte arrays. */
  public final Commands<byte[], byte[]> bytes() {
    return with(Codec.BYTES, Codec.BYTES);
  }

  /** The same commands, with keys and values of your choice. */
  public final <A, B> Commands<A, B> with(Codec<A> keys, Codec<B> values) {
    return new Commands<>(
        async.sender.dispatcher, async.sender.fence, keys, values, async.sender.fromReplicas);
  }

  /**
   * The same commands, but reads that have keys go to followers, and work without a leader. They
   * may be stale: one can miss this client's own writes, or show an older state than the read
   * before it. Writes, fenced commands and commands without keys still go to leaders.
   */
  public final Commands<K, V> fromReplicas() {
    Sender<K, V> sender = async.sender;
    return new Commands<>(sender.dispatcher, sender.fence, sender.keys, sender.values, true);
  }

  static <R extends @Nullable Object> R await(CompletableFuture<R> awaitable) {
    return ((Pending<R>) awaitable).await();
  }
}
