package io.redoubt.client;

import java.util.Optional;

/**
 * What a subscriber receives.
 *
 * @param pattern the one that matched, for a subscription to patterns
 */
public record Message<K, V>(K channel, V payload, Optional<K> pattern) {}
