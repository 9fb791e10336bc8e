package io.redoubt.client.internal.lease;

import java.util.List;

/** Which claims make up a lock, and how to gather them. Equal recipes mean the same lock. */
public interface Recipe {
  /** An acquisition that has not started. */
  Acquisition prepare(Terms terms, long waitNanos);

  /** The locks that are certain to be held with the hold's token, so that they can fence. */
  List<Target> fences();
}
