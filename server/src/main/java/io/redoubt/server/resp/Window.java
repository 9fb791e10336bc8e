package io.redoubt.server.resp;

import io.redoubt.proto.wire.Reply;

/**
 * How many commands a connection may have unanswered. Their replies will come whether or not the
 * client reads them, and their size cannot be known beforehand. So the window starts small, grows
 * while replies are small, and shrinks when one is large.
 */
final class Window {
  static final int FIRST_COMMANDS = 16;
  static final int MAX_COMMANDS = 1024;

  /** For the requests in the window, and again for their likely replies. */
  static final int MAX_BYTES = 4 << 20;

  private int commands = FIRST_COMMANDS;

  int commands() {
    return commands;
  }

  void learnFrom(Reply reply) {
    if (reply instanceof Reply.Failure) {
      // While the cluster is down, let the rest of a pipeline wait out its deadline together.
      commands = MAX_COMMANDS;
    } else {
      long fitting = 1 + MAX_BYTES / Reply.weigh(reply);
      commands = (int) Math.min(Math.min(commands + 1, MAX_COMMANDS), fitting);
    }
  }
}
