package io.redoubt.server.value;

/** What a collection needs in order to grow: when to change encoding, and its tables' hash key. */
public record Encodings(EncodingLimits limits, SipHash hasher) {}
