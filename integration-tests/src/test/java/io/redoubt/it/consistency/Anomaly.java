package io.redoubt.it.consistency;

import java.util.List;

/** A broken promise, and the operations that show it. */
record Anomaly(Kind kind, List<Operation> evidence) {
  enum Kind {
    /** An error that is neither "not applied" nor "outcome unknown", or no reply at all. */
    UNEXPECTED_ERROR,
    /** A reply of the wrong type, or with a token that nobody wrote to that key. */
    CROSSED_REPLY,
    /** A write that was acknowledged or seen is gone. */
    LOST_WRITE,
    DOUBLED_WRITE,
    /** A write took effect although its reply said that it had not. */
    DISHONEST_ERROR,
    /** An APPEND's reply is not the length that the list had with its token. */
    WRONG_LENGTH,
    /** A read shows tokens in an order that the list never had. */
    DIVERGENT_READ,
    /** A read missed a write that had been acknowledged or seen before the read began. */
    STALE_READ,
    /** A write took effect before it was sent. */
    REAL_TIME_ORDER,
    /** Commands sent in order on one lane took effect in another order. */
    LANE_ORDER,
    /** A key was seen after it had been seen to have expired. */
    RESURRECTION,
    /** One of a MULTI block's writes was seen without the other. */
    TORN_BLOCK,
    /** More elements are gone from a queue than pops of unknown outcome can have taken. */
    LOST_ELEMENT,
    /** An element went to two consumers, or to one and stayed in its queue. */
    DELIVERED_TWICE
  }

  static Anomaly of(Kind kind, Operation... evidence) {
    return new Anomaly(kind, List.of(evidence));
  }
}
