package io.redoubt.server.script.lua.runtime;

/** Something on a script's heap that may refer to other things. */
public abstract class Traced {
  /** The last {@link Census} that reached it. */
  int census;

  /** Counts its own bytes and visits what it refers to. */
  protected abstract void trace(Census census);

  /** Whether all runs and threads see it, so that nothing may write to it. */
  boolean isShared() {
    return false;
  }
}
