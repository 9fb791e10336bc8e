package io.redoubt.raft;

import java.util.List;

/**
 * A group for this node to take part in.
 *
 * @param name letters and digits, starting with a letter
 * @param members node ids; the first leads whenever it is healthy
 * @param onLeaderChange runs when another node becomes leader, or this one starts or stops serving
 */
public record GroupSpec<R>(
    String name, List<String> members, StateMachine<R> machine, Runnable onLeaderChange) {}
