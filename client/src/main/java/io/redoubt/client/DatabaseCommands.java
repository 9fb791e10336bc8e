package io.redoubt.client;

import static io.redoubt.client.Commands.await;

import java.util.List;
import java.util.Optional;

/**
 * Commands that name no key, and the way to send any other. A node runs them for the client, so
 * they are neither batched nor ordered with unanswered commands, and a write among them is not sent
 * a second time.
 */
public sealed interface DatabaseCommands<K, V> permits Commands {
  /** KEYS: all keys that fit a glob pattern, in one reply. For many, prefer a scan. */
  default List<K> keys(K pattern) {
    return await(awaitable().keys(pattern));
  }

  /** SCAN: one step, from {@link ScanPage#START} or the cursor of the step before. */
  default ScanPage<K> scan(String cursor, ScanOptions options) {
    return await(awaitable().scan(cursor, options));
  }

  /** RANDOMKEY: empty if the database is. */
  default Optional<K> randomkey() {
    return await(awaitable().randomkey());
  }

  /** DBSIZE: how many keys the client's database has. */
  default long dbsize() {
    return await(awaitable().dbsize());
  }

  /** FLUSHDB: deletes every key of the client's database. */
  default void flushdb() {
    await(awaitable().flushdb());
  }

  /** FLUSHALL: deletes every key of every database. */
  default void flushall() {
    await(awaitable().flushall());
  }

  /** SWAPDB: exchanges the contents of two databases. */
  default void swapdb(int first, int second) {
    await(awaitable().swapdb(first, second));
  }

  /** PING: succeeds if any node answers. */
  default void ping() {
    await(awaitable().ping());
  }

  /**
   * Runs any command that needs no connection of its own. Each argument is a string, a number or a
   * byte array; the codecs play no part. The command is taken to be a write.
   */
  default Response execute(String command, Object... arguments) {
    return await(awaitable().execute(command, arguments));
  }

  /**
   * SCAN from start to end, fetching as the iteration goes. A key that exists throughout is
   * returned, perhaps more than once.
   */
  default Iterable<K> scan(ScanOptions options) {
    return () -> new ScanIterator<>(cursor -> scan(cursor, options));
  }

  private AsyncDatabaseCommands<K, V> awaitable() {
    return ((Commands<K, V>) this).awaitable;
  }
}
