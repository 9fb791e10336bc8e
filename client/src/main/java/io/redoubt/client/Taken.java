package io.redoubt.client;

/**
 * The one item that a pop from one of several keys removed.
 *
 * @param key the key that it came from
 */
public record Taken<K, T>(K key, T item) {}
