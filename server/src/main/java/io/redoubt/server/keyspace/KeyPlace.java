package io.redoubt.server.keyspace;

/** Names a key in the log by its position, which is short however long the key is. */
public record KeyPlace(int database, long position) {}
