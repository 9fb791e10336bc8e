package io.redoubt.benchmarks;

/** What a load does with its keys. */
enum Access {
  SET,
  GET
}
