package io.redoubt.server.pubsub;

import io.redoubt.proto.wire.Results;
import io.redoubt.server.channel.Message;
import io.redoubt.server.pubsub.v1.Envelope;

/**
 * A message, and where it comes from.
 *
 * @param term in which {@code group} logged it; 0 for a plain PUBLISH
 */
record Post(Message message, int group, long term) {
  static Post from(Envelope envelope) {
    Message message =
        new Message(
            Results.toBytes(envelope.getChannel()),
            Results.toBytes(envelope.getPayload()),
            envelope.getSharded());
    return new Post(message, envelope.getGroup(), envelope.getTerm());
  }

  boolean isPlain() {
    return term == 0;
  }

  Envelope toEnvelope() {
    return Envelope.newBuilder()
        .setChannel(Results.toByteString(message.channel()))
        .setPayload(Results.toByteString(message.payload()))
        .setSharded(message.sharded())
        .setGroup(group)
        .setTerm(term)
        .build();
  }
}
