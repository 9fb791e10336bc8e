package io.redoubt.client;

/**
 * Hears a {@link Subscription}'s news: one call at a time, in order, on a worker thread. It may
 * block, but the cluster cuts off a subscription that falls 32 MiB behind, which makes a gap. An
 * exception that it throws is logged, and the next message still comes.
 */
@FunctionalInterface
public interface MessageListener<K, V> {
  void onMessage(Message<K, V> message);

  /**
   * The subscription was broken, and is in force again. Messages in between were missed, so read
   * afresh whatever they would have told.
   */
  default void onGap() {}
}
