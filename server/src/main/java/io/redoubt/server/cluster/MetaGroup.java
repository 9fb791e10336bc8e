package io.redoubt.server.cluster;

import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Packer;
import io.redoubt.raft.GroupSpec;
import io.redoubt.raft.Proposal;
import io.redoubt.raft.RaftGroup;
import io.redoubt.raft.StateMachine;
import io.redoubt.raft.jraft.RaftHost;
import io.redoubt.server.cluster.v1.ClusterState;
import io.redoubt.server.cluster.v1.MetaGrpc;
import io.redoubt.server.cluster.v1.SyncRequest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/**
 * This node's replica of the meta group: one register that holds the cluster's state. An entry
 * replaces the state only if its version is the next, so a repeated entry does nothing.
 */
final class MetaGroup extends MetaGrpc.MetaImplBase {
  static final String NAME = "meta";
  private static final byte FORMAT = 1;
  private static final String SNAPSHOT_FILE = "state";

  private final Consumer<ClusterState> onState;
  private final RaftGroup<ClusterState> group;
  private volatile ClusterState state;

  MetaGroup(RaftHost host, List<String> members, ClusterState first, Consumer<ClusterState> onState)
      throws IOException {
    this.onState = onState;
    this.state = first;
    this.group = host.add(new GroupSpec<>(NAME, members, new Register(), () -> {}));
  }

  RaftGroup<?> group() {
    return group;
  }

  @Override
  public void sync(SyncRequest request, StreamObserver<ClusterState> response) {
    Proposal<ClusterState> answer =
        new Proposal<>() {
          @Override
          public void applied(ClusterState newest) {
            response.onNext(newest);
            response.onCompleted();
          }

          @Override
          public void refused() {
            response.onError(Status.UNAVAILABLE.asRuntimeException());
          }

          @Override
          public void lost() {
            response.onError(Status.UNKNOWN.asRuntimeException());
          }
        };
    if (request.hasNext()) {
      group.propose(encode(request.getNext()), answer);
    } else {
      group.confirmLeadership(
          confirmed -> {
            if (confirmed) {
              answer.applied(state);
            } else {
              answer.refused();
            }
          });
    }
  }

  private static byte[] encode(ClusterState state) {
    return new Packer(1).octet(FORMAT).raw(Bytes.wrap(state.toByteArray())).toArray();
  }

  private static ClusterState decode(byte[] bytes) throws IOException {
    if (bytes[0] != FORMAT) {
      throw new IOException("the cluster map was written by a newer Redoubt");
    }
    return ClusterState.parser().parseFrom(bytes, 1, bytes.length - 1);
  }

  private final class Register implements StateMachine<ClusterState> {
    @Override
    public ClusterState apply(long index, byte[] entry) {
      try {
        ClusterState next = decode(entry);
        if (next.getMap().getVersion() == state.getMap().getVersion() + 1) {
          state = next;
          onState.accept(next);
        }
        return state;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public SnapshotJob captureSnapshot() {
      byte[] captured = encode(state);
      return directory -> SealedFile.write(directory.resolve(SNAPSHOT_FILE), captured);
    }

    @Override
    public void restore(Path directory) throws IOException {
      state = decode(SealedFile.read(directory.resolve(SNAPSHOT_FILE)));
      onState.accept(state);
    }
  }
}
