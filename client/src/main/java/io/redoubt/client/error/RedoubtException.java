package io.redoubt.client.error;

import org.jspecify.annotations.Nullable;

/** The root of the SDK's exceptions. */
public abstract class RedoubtException extends RuntimeException {
  private static final long serialVersionUID = 1;

  RedoubtException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
