package io.redoubt.proto.origin;

import java.util.function.Consumer;

/** The way to one replica of one group. Requests arrive in the order sent. */
public interface Link {
  /** Sends without blocking. {@code onAnswer} runs at most once, on any thread. */
  void send(Request request, Consumer<Answer> onAnswer);
}
