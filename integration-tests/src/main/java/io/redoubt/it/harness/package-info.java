/**
 * Real server processes on loopback, and a raw RESP client, for the tests and the benchmarks. Needs
 * a POSIX shell and no test framework.
 */
@NullMarked
package io.redoubt.it.harness;

import org.jspecify.annotations.NullMarked;
