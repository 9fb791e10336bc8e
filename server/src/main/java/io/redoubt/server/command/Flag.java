package io.redoubt.server.command;

/** Properties of a command. COMMAND reports them in lower case, as Redis names them. */
public enum Flag {
  /** Goes through the log. */
  WRITE,
  /** Reads keys, and skips the log. */
  READONLY,
  /** Can take more memory, so a full store refuses it. */
  DENYOOM,
  ADMIN,
  PUBSUB,
  NOSCRIPT,
  /** May be parked until something changes. */
  BLOCKING,
  LOADING,
  STALE,
  /** Takes little time whatever the data, so an I/O thread may run it. */
  FAST,
  /** Works before AUTH. */
  NO_AUTH,
  ALLOW_BUSY,
  /** Which arguments are keys depends on other arguments. */
  MOVABLEKEYS
}
