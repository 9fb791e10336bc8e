package io.redoubt.client;

/**
 * All commands in their asynchronous form; {@link Commands} documents each.
 *
 * <p>Commands with the same first key take effect in the order of the calls. A call blocks only
 * while the limit on commands in flight is reached. Callbacks run on the client's worker threads,
 * in no promised order, and may block. Cancelling a future does not stop its command, except for
 * the {@linkplain AsyncBlockingPopCommands pops that wait}.
 *
 * @param <K> the type of keys
 * @param <V> the type of values
 */
public final class AsyncCommands<K, V>
    implements AsyncStringCommands<K, V>,
        AsyncBitmapCommands<K, V>,
        AsyncListCommands<K, V>,
        AsyncBlockingPopCommands<K, V>,
        AsyncHashCommands<K, V>,
        AsyncSetCommands<K, V>,
        AsyncSortedSetCommands<K, V>,
        AsyncSortedSetRangeCommands<K, V>,
        AsyncSortedSetAlgebraCommands<K, V>,
        AsyncSortCommands<K, V>,
        AsyncScriptCommands<K, V>,
        AsyncPubSubCommands<K, V>,
        AsyncKeyCommands<K, V>,
        AsyncDatabaseCommands<K, V> {
  final Sender<K, V> sender;

  AsyncCommands(Sender<K, V> sender) {
    this.sender = sender;
  }
}
