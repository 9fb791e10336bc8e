/** Measures Redoubt and its peers side by side. {@code Rows} lists what is measured. */
@NullMarked
package io.redoubt.benchmarks;

import org.jspecify.annotations.NullMarked;
