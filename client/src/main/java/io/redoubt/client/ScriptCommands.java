package io.redoubt.client;

import static io.redoubt.client.Commands.await;

import java.util.List;

/**
 * Runs Lua scripts, each as one atomic step. The keys become {@code KEYS}, and must be in one
 * group. The arguments become {@code ARGV}, and each is a string, a number or a byte array.
 */
public sealed interface ScriptCommands<K, V> permits Commands {
  /** EVAL, which sends the source each time. */
  default Response eval(String source, List<K> keys, Object... arguments) {
    return await(awaitable().eval(source, keys, arguments));
  }

  /**
   * EVALSHA or EVALSHA_RO. If the script is not stored, it is sent, and the call keeps its place.
   */
  default Response eval(Script script, List<K> keys, Object... arguments) {
    return await(awaitable().eval(script, keys, arguments));
  }

  private AsyncScriptCommands<K, V> awaitable() {
    return ((Commands<K, V>) this).awaitable;
  }
}
