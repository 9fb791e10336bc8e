package io.redoubt.client;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Scripts;

/**
 * A Lua script for {@link ScriptCommands#eval(Script, java.util.List, Object...)}. Calls name it by
 * its digest, and the source travels only to a group that does not have it yet. Keep it in a
 * constant: it belongs to no client, and any thread may use it.
 */
public final class Script {
  final Bytes source;
  final boolean writes;
  private final String digest;

  private Script(String source, boolean writes) {
    this.source = Bytes.utf8(source);
    this.writes = writes;
    digest = Scripts.digest(this.source);
  }

  public static Script of(String source) {
    return new Script(source, true);
  }

  /** One that may not write, and so skips the log, as with EVALSHA_RO. */
  public static Script readOnly(String source) {
    return new Script(source, false);
  }

  /** The SHA-1 of the source, as EVALSHA takes it. */
  public String digest() {
    return digest;
  }
}
