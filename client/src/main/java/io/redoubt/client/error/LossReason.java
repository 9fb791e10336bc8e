package io.redoubt.client.error;

/** Why a lock was lost before its holder closed it. */
public enum LossReason {
  /** The lease ran out by the holder's clocks: it was fixed, or no renewal was answered in time. */
  EXPIRED,
  /** The cluster no longer knows the hold, as after it was forced free. */
  REVOKED,
  /** The client was closed, which releases its locks. */
  CLIENT_CLOSED
}
