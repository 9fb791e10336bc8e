package io.redoubt.raft.jraft;

import static java.util.Objects.requireNonNull;

import com.alipay.sofa.jraft.Status;
import com.alipay.sofa.jraft.error.RaftError;
import com.alipay.sofa.jraft.rpc.RpcRequestClosure;
import com.alipay.sofa.jraft.rpc.RpcRequests;
import com.alipay.sofa.jraft.storage.FileService;
import com.google.protobuf.Message;
import io.redoubt.raft.transport.Frame;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes peers' requests to their groups.
 *
 * <p>Appends run on the I/O thread, which keeps their order and saves a hand-off: they only queue
 * their disk write, except for one sync when the term changes. The other requests wait for disks or
 * downloads, so they go to workers.
 */
final class RequestDispatcher {
  private static final Logger LOG = LoggerFactory.getLogger(RequestDispatcher.class);

  private final Map<String, JRaftGroup<?>> groups;
  private final Executor workers;

  RequestDispatcher(Map<String, JRaftGroup<?>> groups, Executor workers) {
    this.groups = groups;
    this.workers = workers;
  }

  void handle(Frame frame, Consumer<Frame> respond) {
    Message request = Messages.toMessage(frame);
    RpcRequestClosure done =
        Responder.closure(response -> respond.accept(Messages.toFrame(response)));
    if (request instanceof RpcRequests.AppendEntriesRequest) {
      run(request, done);
    } else {
      workers.execute(() -> run(request, done));
    }
  }

  private void run(Message request, RpcRequestClosure done) {
    try {
      Message response = dispatch(request, done);
      if (response != null) {
        done.sendResponse(response);
      }
    } catch (RuntimeException e) {
      LOG.debug("A peer's request failed", e);
      done.run(new Status(RaftError.EINTERNAL, "%s", e));
    }
  }

  /** Null means that {@code done} will get the response later. */
  private @Nullable Message dispatch(Message request, RpcRequestClosure done) {
    if (request instanceof RpcRequests.AppendEntriesRequest append) {
      return group(append.getGroupId()).intake().handle(append, done);
    } else if (request instanceof RpcRequests.RequestVoteRequest vote) {
      return group(vote.getGroupId()).elections().handleVote(vote);
    } else if (request instanceof RpcRequests.TimeoutNowRequest handover) {
      return group(handover.getGroupId()).node().handleTimeoutNowRequest(handover, done);
    } else if (request instanceof RpcRequests.InstallSnapshotRequest install) {
      return group(install.getGroupId()).node().handleInstallSnapshot(install, done);
    }
    return FileService.getInstance().handleGetFile((RpcRequests.GetFileRequest) request, done);
  }

  private JRaftGroup<?> group(String name) {
    return requireNonNull(groups.get(name), name);
  }
}
