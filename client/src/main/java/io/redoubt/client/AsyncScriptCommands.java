package io.redoubt.client;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The asynchronous form of {@link ScriptCommands}, which documents each method. */
public sealed interface AsyncScriptCommands<K, V> permits AsyncCommands {
  default CompletableFuture<Response> eval(String source, List<K> keys, Object... arguments) {
    return send(sender().write("EVAL").word(source), keys, arguments);
  }

  default CompletableFuture<Response> eval(Script script, List<K> keys, Object... arguments) {
    Draft<K, V> draft = script.writes ? sender().write("EVALSHA") : sender().read("EVALSHA_RO");
    return send(draft.script(script), keys, arguments);
  }

  private CompletableFuture<Response> send(Draft<K, V> draft, List<K> keys, Object[] arguments) {
    draft.number(keys.size());
    keys.forEach(draft::key);
    return draft.raws(Arrays.asList(arguments)).send(Response::new);
  }

  private Sender<K, V> sender() {
    return ((AsyncCommands<K, V>) this).sender;
  }
}
