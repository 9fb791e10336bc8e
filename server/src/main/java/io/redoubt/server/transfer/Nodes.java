package io.redoubt.server.transfer;

import static com.google.common.util.concurrent.MoreExecutors.directExecutor;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.net.HostAndPort;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ListenableFuture;
import io.grpc.ManagedChannel;
import io.redoubt.proto.origin.Answer;
import io.redoubt.proto.origin.Link;
import io.redoubt.proto.origin.Request;
import io.redoubt.proto.origin.StreamLink;
import io.redoubt.proto.v1.ClusterMap;
import io.redoubt.proto.v1.GetClusterMapRequest;
import io.redoubt.proto.v1.GetClusterMapResponse;
import io.redoubt.proto.v1.StoreGrpc;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A cluster's map, and the way to each member. The node that was named is reached as named. Which
 * of another's addresses works depends on where the command runs, and the other may lead to a
 * stranger, so an address is used only once the member itself has answered there.
 */
public final class Nodes {
  static final long PATIENCE_SECONDS = 10;

  private final Function<HostAndPort, ManagedChannel> dial;
  private final ManagedChannel seed;
  private final String seedId;
  private final ClusterMap map;

  /** {@code dial} gives an address's one channel, with the password. The caller closes them. */
  public Nodes(HostAndPort address, Function<HostAndPort, ManagedChannel> dial) {
    this.dial = dial;
    seed = dial.apply(address);
    GetClusterMapResponse answer =
        StoreGrpc.newBlockingStub(seed)
            .withDeadlineAfter(PATIENCE_SECONDS, SECONDS)
            .getClusterMap(GetClusterMapRequest.getDefaultInstance());
    map = answer.getMap();
    seedId = answer.getAnsweredBy();
  }

  public ClusterMap map() {
    return map;
  }

  ManagedChannel seed() {
    return seed;
  }

  /** Asks afresh, and gives the first channel on which the member answers, or none. */
  public CompletableFuture<Optional<ManagedChannel>> find(String id, long timeoutSeconds) {
    CompletableFuture<Optional<ManagedChannel>> found = new CompletableFuture<>();
    List<ListenableFuture<Boolean>> questions =
        candidatesFor(id)
            .map(
                node ->
                    Futures.transform(
                        askForMap(node, timeoutSeconds),
                        answer -> isFrom(id, answer) && found.complete(Optional.of(node)),
                        directExecutor()))
            .toList();
    Futures.successfulAsList(questions)
        .addListener(() -> found.complete(Optional.empty()), directExecutor());
    return found;
  }

  private Stream<ManagedChannel> candidatesFor(String id) {
    if (id.equals(seedId)) {
      return Stream.of(seed);
    }
    return map.getMembersList().stream()
        .filter(member -> member.getId().equals(id))
        .flatMap(member -> Stream.of(member.getGrpcAddress(), member.getExternalGrpcAddress()))
        .filter(address -> !address.isEmpty())
        .map(address -> dial.apply(HostAndPort.fromString(address)));
  }

  private static ListenableFuture<GetClusterMapResponse> askForMap(
      ManagedChannel node, long timeoutSeconds) {
    node.resetConnectBackoff();
    return StoreGrpc.newFutureStub(node)
        .withDeadlineAfter(timeoutSeconds, SECONDS)
        .getClusterMap(GetClusterMapRequest.getDefaultInstance());
  }

  private boolean isFrom(String id, GetClusterMapResponse answer) {
    return answer.getAnsweredBy().equals(id)
        && answer.getMap().getClusterId().equals(map.getClusterId());
  }

  List<String> replicasOf(int group) {
    return map.getGroups(group).getReplicasList();
  }

  List<Link> linksTo(int group) {
    return replicasOf(group).stream().<Link>map(id -> new SeekingLink(id, group)).toList();
  }

  /** Refuses requests until it has found its member, which may come up later. One thread sends. */
  private final class SeekingLink implements Link {
    private final String id;
    private final Link stream;
    private CompletableFuture<Optional<ManagedChannel>> search;

    SeekingLink(String id, int group) {
      this.id = id;
      search = find(id, PATIENCE_SECONDS);
      stream = new StreamLink(() -> search.join().orElseThrow(), group);
    }

    @Override
    public void send(Request request, Consumer<Answer> onAnswer) {
      if (search.isDone() && search.join().isEmpty()) {
        search = find(id, PATIENCE_SECONDS);
      }
      if (search.getNow(Optional.empty()).isPresent()) {
        stream.send(request, onAnswer);
      } else {
        onAnswer.accept(Answer.Problem.REFUSED);
      }
    }
  }
}
