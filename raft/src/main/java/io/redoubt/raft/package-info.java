/**
 * What a Raft group offers, and what it asks of a state machine. Nothing here knows Redis or
 * SOFAJRaft.
 */
@NullMarked
package io.redoubt.raft;

import org.jspecify.annotations.NullMarked;
