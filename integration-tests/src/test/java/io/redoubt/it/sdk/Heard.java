package io.redoubt.it.sdk;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.redoubt.client.Message;
import io.redoubt.client.MessageListener;
import io.redoubt.it.harness.Poll;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Hands a subscription's news to a test, as lines such as {@code pattern channel payload}. */
class Heard implements MessageListener<String, String> {
  static final String GAP = "(gap)";

  private final BlockingQueue<String> lines = new LinkedBlockingQueue<>();

  @Override
  public void onMessage(Message<String, String> message) {
    lines.add(
        message.pattern().map(pattern -> pattern + " ").orElse("")
            + message.channel()
            + " "
            + message.payload());
  }

  @Override
  public void onGap() {
    lines.add(GAP);
  }

  /** Null if nothing comes. */
  String next() throws InterruptedException {
    return lines.poll(Poll.PATIENCE.toSeconds(), SECONDS);
  }
}
