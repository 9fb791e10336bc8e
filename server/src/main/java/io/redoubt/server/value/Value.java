package io.redoubt.server.value;

/** What a key holds. All that a value shows depends on its history in the log alone. */
public interface Value {
  /** As TYPE names it. */
  String type();

  /** As OBJECT ENCODING names it. */
  String encoding();

  /** Names the encoding in memory and in snapshots; see {@link ValueCodec}. */
  int tag();

  /** The bytes charged to the memory budget, in constant time. A restored value gives the same. */
  long footprint();

  /** An equal value that later changes to this one do not reach. */
  Value copy();
}
