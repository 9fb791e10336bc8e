package io.redoubt.client;

import io.redoubt.proto.wire.Reply;
import io.redoubt.proto.wire.Results;
import java.util.List;

/**
 * The reply to {@link DatabaseCommands#execute}. Asking for a shape that it does not have throws
 * {@link IllegalStateException}.
 */
public final class Response {
  private final Reply reply;

  Response(Reply reply) {
    this.reply = reply;
  }

  public boolean isNil() {
    return !Decoders.isPresent(reply);
  }

  /** An integer reply. */
  public long asLong() {
    return Decoders.number(reply);
  }

  /** A floating-point reply, such as a score, or a string that spells one. */
  public double asDouble() {
    return Decoders.real(reply);
  }

  /** A string or a status, read as UTF-8. */
  public String asText() {
    return Decoders.text(reply);
  }

  /** A string or a status. */
  public byte[] asBytes() {
    return Decoders.bytes(reply).toArray();
  }

  /** An array, a set, or a map's keys and values in turn. */
  public List<Response> asList() {
    return Decoders.list(Response::new).apply(reply);
  }

  /** For people to read. */
  @Override
  public String toString() {
    if (reply instanceof Reply.Aggregate) {
      return asList().toString();
    }
    if (reply instanceof Reply.Int) {
      return Long.toString(asLong());
    }
    if (reply instanceof Reply.Refusal refusal) {
      return Results.readable(refusal.text());
    }
    return isNil() ? "(nil)" : asText();
  }
}
