package io.redoubt.server.pubsub;

import io.redoubt.server.pubsub.v1.Envelope;
import io.redoubt.server.pubsub.v1.Parcel;
import io.redoubt.server.pubsub.v1.Receipt;
import java.util.HashMap;
import java.util.Map;

/**
 * Hands messages to this node's subscribers, and drops those that come too late to be in order.
 * Only the broker's thread calls it.
 */
final class Arrivals {
  private final Subscriptions subscriptions;
  private final Map<Integer, Long> newestTerms = new HashMap<>();
  private final Map<String, Place> newestParcels = new HashMap<>();

  private record Place(long run, long number) {}

  Arrivals(Subscriptions subscriptions) {
    this.subscriptions = subscriptions;
  }

  /** Returns the number of receivers. A deposed leader's message may not follow its successor's. */
  int deliver(Post post) {
    boolean late =
        !post.isPlain() && newestTerms.merge(post.group(), post.term(), Math::max) > post.term();
    return late ? 0 : subscriptions.deliver(post.message());
  }

  Receipt unpack(Parcel parcel) {
    Place newest = newestParcels.get(parcel.getSender());
    boolean late =
        newest != null && newest.run() == parcel.getRun() && newest.number() >= parcel.getNumber();
    if (!late) {
      newestParcels.put(parcel.getSender(), new Place(parcel.getRun(), parcel.getNumber()));
    }
    Receipt.Builder receipt = Receipt.newBuilder();
    for (Envelope envelope : parcel.getEnvelopesList()) {
      receipt.addReceivers(late ? 0 : deliver(Post.from(envelope)));
    }
    return receipt.build();
  }
}
