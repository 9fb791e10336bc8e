package io.redoubt.server.command;

import io.redoubt.proto.wire.Reply;
import java.util.ArrayList;
import java.util.List;

/** Builds a map reply whose keys are names. */
public final class Fields {
  private final List<Reply> items = new ArrayList<>();

  public Fields add(String name, Reply value) {
    items.add(Reply.text(name));
    items.add(value);
    return this;
  }

  public Fields add(String name, String value) {
    return add(name, Reply.text(value));
  }

  public Reply toReply() {
    return Reply.map(items);
  }
}
