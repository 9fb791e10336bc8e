/** Ready-made uses of the store. Each step is one script, and goes by the server's clock. */
@NullMarked
package io.redoubt.client.recipe;

import org.jspecify.annotations.NullMarked;
