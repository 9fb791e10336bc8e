package io.redoubt.server.cluster;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.StreamObserver;
import io.redoubt.proto.auth.ClientTls;
import io.redoubt.server.cluster.v1.Charter;
import io.redoubt.server.cluster.v1.FoundingGrpc;
import io.redoubt.server.cluster.v1.IntroduceRequest;
import io.redoubt.server.cluster.v1.IntroduceResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * How a node with an empty directory finds out whether it may vote.
 *
 * <p>It asks every founder. If none has a charter, the cluster is new, and the charter records each
 * founder's incarnation. If one has a charter with another incarnation for this node, then this
 * node's disk was wiped: it has forgotten votes and entries that others count on. A majority of
 * founders is not enough, as it could be a wiped node and one that never started.
 */
final class Founding extends FoundingGrpc.FoundingImplBase {
  private static final Logger LOG = LoggerFactory.getLogger(Founding.class);
  private static final long RETRY_MILLIS = 50;
  private static final long FIRST_NOTICE_NANOS = SECONDS.toNanos(3);
  private static final long NOTICE_NANOS = SECONDS.toNanos(30);

  private final IntroduceResponse.Proposal proposal;
  private volatile IntroduceResponse introduction;

  Founding(IntroduceResponse.Proposal proposal) {
    this.proposal = proposal;
    this.introduction = IntroduceResponse.newBuilder().setProposal(proposal).build();
  }

  @Override
  public void introduce(IntroduceRequest request, StreamObserver<IntroduceResponse> response) {
    response.onNext(introduction);
    response.onCompleted();
  }

  void joined(Charter charter) {
    introduction = IntroduceResponse.newBuilder().setCharter(charter).build();
  }

  /** Waits, without limit, for all founders or for one that has a charter. */
  Charter awaitCharter(Function<String, ManagedChannel> dial) throws InterruptedException {
    String self = proposal.getSelf().getProfile().getMember().getId();
    long nextNotice = System.nanoTime() + FIRST_NOTICE_NANOS;
    while (true) {
      Charter.Builder charter =
          Charter.newBuilder().setGroups(proposal.getGroups()).setReplicas(proposal.getReplicas());
      List<String> missing = new ArrayList<>();
      for (String id : proposal.getFounderIdsList()) {
        try {
          IntroduceResponse other = id.equals(self) ? introduction : ask(dial.apply(id));
          if (other.hasCharter()) {
            return accept(other.getCharter(), self, id);
          }
          charter.addFounders(agreeing(other.getProposal(), id));
        } catch (StatusRuntimeException e) {
          missing.add(id + obstacle(e.getStatus()).map(reason -> " (" + reason + ")").orElse(""));
        }
      }
      if (missing.isEmpty()) {
        return charter.build();
      }
      if (System.nanoTime() - nextNotice > 0) {
        nextNotice = System.nanoTime() + NOTICE_NANOS;
        LOG.info(
            "A new cluster needs all of its nodes to start. Waiting for {}",
            String.join(", ", missing));
      }
      Thread.sleep(RETRY_MILLIS);
    }
  }

  private static Optional<String> obstacle(Status status) {
    return status.getCode() == Status.Code.UNAUTHENTICATED
        ? Optional.of("the node at its address has another id or cluster secret")
        : ClientTls.diagnose(status);
  }

  private static IntroduceResponse ask(ManagedChannel channel) {
    try {
      return FoundingGrpc.newBlockingStub(channel)
          .withDeadlineAfter(5, SECONDS)
          .introduce(IntroduceRequest.getDefaultInstance());
    } finally {
      channel.shutdownNow();
    }
  }

  private Charter accept(Charter charter, String self, String from) {
    int place = Charters.founderIds(charter).indexOf(self);
    if (place < 0) {
      throw new StartupException(
          "Node "
              + from
              + " is in a cluster that has no node "
              + self
              + "; check --id and --peers");
    }
    if (!charter.getFounders(place).getIncarnation().equals(proposal.getSelf().getIncarnation())) {
      throw new StartupException(
          "Node "
              + self
              + " joined its cluster with a data directory that has been wiped or replaced, so it must not vote;"
              + " start it with its own directory");
    }
    return charter;
  }

  private Charter.Founder agreeing(IntroduceResponse.Proposal other, String id) {
    if (!describe(other).equals(describe(proposal))) {
      throw new StartupException(
          "This node was started with "
              + describe(proposal)
              + ", but "
              + id
              + " with "
              + describe(other)
              + "; give all nodes the same");
    }
    return other.getSelf();
  }

  private static String describe(IntroduceResponse.Proposal proposal) {
    return "peers %s, %d groups and %d replicas"
        .formatted(proposal.getFounderIdsList(), proposal.getGroups(), proposal.getReplicas());
  }
}
