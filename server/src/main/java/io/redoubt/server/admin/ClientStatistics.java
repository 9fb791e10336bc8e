package io.redoubt.server.admin;

/**
 * What INFO tells about a node's clients. The first three are as of now; the others count from the
 * node's start.
 *
 * @param bufferBytes what their requests and replies take of the shared budget
 * @param rejected connections past {@code maxclients}
 * @param evicted connections closed for holding too much of the budget
 */
public record ClientStatistics(
    int connected,
    int blocked,
    long bufferBytes,
    long accepted,
    long rejected,
    long evicted,
    long commands,
    long bytesRead,
    long bytesWritten,
    Subscribed subscribed) {
  /** The names that have a subscriber now, and the subscribers that have been cut off. */
  public record Subscribed(int channels, int patterns, int shardChannels, long cutOff) {
    public static final Subscribed NONE = new Subscribed(0, 0, 0, 0);
  }
}
