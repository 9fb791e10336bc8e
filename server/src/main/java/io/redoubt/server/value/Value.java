package io.redoubt.server.value;

/** What a key holds. All that a value shows depends on its history in the log alone. */
public sealed interface Value permits StringValue, ChunkedValue {
  /** As TYPE names it. */
  String type();

  /** As OBJECT ENCODING names it. */
  String encoding();

  /** The bytes charged to the memory budget. A restored value reports the same figure. */
  long footprint();

  /** An equal value that later changes to this one do not reach. */
  Value copy();
}
