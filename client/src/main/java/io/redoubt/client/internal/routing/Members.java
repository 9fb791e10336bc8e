package io.redoubt.client.internal.routing;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.net.HostAndPort;
import io.grpc.ChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.redoubt.client.error.UnreachableException;
import io.redoubt.client.error.WrongPasswordException;
import io.redoubt.proto.auth.ClientTls;
import io.redoubt.proto.v1.ClusterMap;
import io.redoubt.proto.v1.GetClusterMapRequest;
import io.redoubt.proto.v1.GetClusterMapResponse;
import io.redoubt.proto.v1.StoreGrpc;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** Knows how to reach each member of the cluster. I/O thread only, except for {@link #connect}. */
public final class Members {
  private static final long REFRESH_PAUSE_NANOS = SECONDS.toNanos(1);

  private final Threads threads;
  private final Channels channels;
  private final Set<HostAndPort> seeds;
  private final boolean hasPassword;
  private final Duration timeout;
  private final AddressBook book;
  private final Set<HostAndPort> asked = new HashSet<>();
  private CompletableFuture<ManagedChannel> survey = new CompletableFuture<>();
  private long surveyedNanos;
  private boolean closed;

  public Members(
      Threads threads,
      Set<HostAndPort> seeds,
      @Nullable String password,
      ChannelCredentials security,
      Duration timeout) {
    this.threads = threads;
    this.channels = new Channels(threads, password, security);
    this.seeds = seeds;
    this.book = new AddressBook(seeds);
    this.hasPassword = password != null;
    this.timeout = timeout;
  }

  /** Waits for the first seed that answers, and returns its map. */
  public ClusterMap connect() {
    try {
      return CompletableFuture.completedFuture(this)
          .thenComposeAsync(Members::survey, threads.io())
          .thenApply(node -> requireNonNull(book.map()))
          .get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new UnreachableException("Interrupted while connecting to " + seeds, e);
    } catch (ExecutionException e) {
      Status status = Status.fromThrowable(e);
      if (status.getCode() == Status.Code.UNAUTHENTICATED) {
        throw new WrongPasswordException(
            "The cluster at %s %s"
                .formatted(
                    seeds,
                    hasPassword
                        ? "refused the password"
                        : "needs a password; give it to Redoubt.builder()"));
      }
      Optional<String> tlsTrouble = ClientTls.diagnose(status);
      if (tlsTrouble.isPresent()) {
        throw new UnreachableException(
            "No node answered at %s: %s. Check tls() of Redoubt.builder()."
                .formatted(seeds, tlsTrouble.get()),
            e);
      }
      throw new UnreachableException(
          "No node answered at %s (%s). A seed is a node's gRPC address, by default on port 7379."
              .formatted(seeds, describe(status)),
          e);
    }
  }

  /** A line on why a call failed. */
  public static String describe(Status status) {
    Throwable cause = status.getCause();
    return cause != null && cause.getMessage() != null
        ? cause.getMessage()
        : status.getCode() + ": " + status.getDescription();
  }

  /** Null if the member has not answered at any address, or the client is closed. */
  public @Nullable ManagedChannel channelTo(String member) {
    HostAndPort address = book.addressOf(member);
    return address == null || closed ? null : channels.to(address);
  }

  /**
   * Finds a node that answered a moment ago, and brings the addresses up to date on the way. It is
   * cheap to call often: the cluster is asked at most once a second.
   */
  public CompletableFuture<ManagedChannel> liveNode() {
    return System.nanoTime() - surveyedNanos < REFRESH_PAUSE_NANOS ? survey : survey();
  }

  /** Makes the next {@link #liveNode} ask again, because the last one's node has failed. */
  public void doubtLiveNode() {
    if (survey.isDone()) {
      surveyedNanos = System.nanoTime() - REFRESH_PAUSE_NANOS;
    }
  }

  public void close() {
    closed = true;
    channels.keepOnly(Set.of());
  }

  /** Asks all addresses at once, so that a frozen node delays nothing. The first answer wins. */
  private CompletableFuture<ManagedChannel> survey() {
    CompletableFuture<ManagedChannel> first = new CompletableFuture<>();
    Set<HostAndPort> addresses = closed ? Set.of() : book.worthAsking();
    asked.clear();
    asked.addAll(addresses);
    List<Throwable> failures = new ArrayList<>();
    for (HostAndPort address : addresses) {
      var unused =
          probe(address)
              .whenComplete(
                  (channel, failure) -> {
                    if (failure == null) {
                      first.complete(channel);
                    } else {
                      failures.add(failure);
                      if (failures.size() == addresses.size()) {
                        first.completeExceptionally(mostTelling(failures));
                      }
                    }
                  });
    }
    survey = first;
    surveyedNanos = System.nanoTime();
    return first;
  }

  /** Finds out who is at an address. It fails unless that is a member of this cluster. */
  private CompletableFuture<ManagedChannel> probe(HostAndPort address) {
    ManagedChannel channel = channels.to(address);
    CompletableFuture<ManagedChannel> member = new CompletableFuture<>();
    var unused =
        ask(channel)
            .whenComplete(
                (response, failure) -> {
                  if (failure != null) {
                    book.failed(address);
                    member.completeExceptionally(failure);
                  } else if (book.answered(address, response)) {
                    member.complete(channel);
                  } else {
                    member.completeExceptionally(
                        Status.UNAVAILABLE
                            .withDescription(address + " is in another cluster")
                            .asException());
                  }
                  if (book.mayHaveMoved(address)) {
                    channel.enterIdle(); // The next call looks the name up again.
                  }
                  followUp();
                });
    return member;
  }

  /** An answer or a failure may bring up addresses, which need not wait for the next survey. */
  private void followUp() {
    if (closed) {
      return;
    }
    channels.keepOnly(book.all());
    for (HostAndPort address : book.worthAsking()) {
      if (asked.add(address)) {
        var unused = probe(address);
      }
    }
  }

  private CompletableFuture<GetClusterMapResponse> ask(ManagedChannel channel) {
    channel.resetConnectBackoff();
    Unary<GetClusterMapResponse> response = new Unary<>();
    StoreGrpc.newStub(channel)
        .withExecutor(threads.io())
        .withDeadlineAfter(timeout.toNanos(), NANOSECONDS)
        .getClusterMap(GetClusterMapRequest.getDefaultInstance(), response);
    return response;
  }

  private static Throwable mostTelling(List<Throwable> failures) {
    return failures.stream()
        .filter(it -> Status.fromThrowable(it).getCode() == Status.Code.UNAUTHENTICATED)
        .findFirst()
        .or(
            () ->
                failures.stream()
                    .filter(it -> ClientTls.diagnose(Status.fromThrowable(it)).isPresent())
                    .findFirst())
        .orElse(failures.get(0));
  }
}
