package io.redoubt.it.harness;

/** How a link fails. */
public enum Cut {
  /** Nothing arrives, not even a close. What was sent arrives after the cut, as TCP repeats it. */
  BLACK_HOLE,
  /** Connections are reset, new ones too. */
  RESET
}
