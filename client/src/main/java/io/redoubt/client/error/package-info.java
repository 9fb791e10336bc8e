/** What the SDK throws. Each exception tells whether the command took effect. */
@NullMarked
package io.redoubt.client.error;

import org.jspecify.annotations.NullMarked;
