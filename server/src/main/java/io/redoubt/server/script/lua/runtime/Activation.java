package io.redoubt.server.script.lua.runtime;

import org.jspecify.annotations.Nullable;

/** A call in progress. */
public abstract class Activation extends Traced {
  @Nullable Activation caller;

  /** What the run goes back to when this call returns. */
  int depthBefore;

  int heldBefore;

  /** Such as {@code script:3}, or null in a function written in Java. */
  protected abstract @Nullable String position();

  /** Where the function that it is now calling came from, if that is known. */
  protected abstract @Nullable Origin callee();
}
