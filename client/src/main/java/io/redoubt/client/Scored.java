package io.redoubt.client;

/**
 * A member of a sorted set with its score. If it is a byte array, {@code equals} compares its
 * identity.
 */
public record Scored<V>(V member, double score) {}
