package io.redoubt.server.cli;

/** How much to log, by Redis's names. */
enum LogLevel {
  /** As {@link #VERBOSE}, and the Raft library's log too. */
  DEBUG,
  VERBOSE,
  NOTICE,
  WARNING
}
