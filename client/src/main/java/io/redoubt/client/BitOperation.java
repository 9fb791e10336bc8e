package io.redoubt.client;

/** How {@link BitmapCommands#bitop} combines bitmaps. */
public enum BitOperation {
  AND,
  OR,
  XOR,
  /** Takes exactly one source. */
  NOT
}
