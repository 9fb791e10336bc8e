package io.redoubt.server.transfer;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.protobuf.ByteString;
import io.redoubt.proto.origin.Call;
import io.redoubt.proto.origin.Lane;
import io.redoubt.proto.origin.Origin;
import io.redoubt.proto.slot.SlotMap;
import io.redoubt.proto.slot.Slots;
import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.proto.wire.Results;
import io.redoubt.proto.wire.Scripts;
import io.redoubt.server.backup.v1.Block;
import io.redoubt.server.backup.v1.Piece;
import io.redoubt.server.machine.GroupReport;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes pieces to a cluster. It is an origin with one lane to each group, so commands are
 * pipelined, keep their order, and apply exactly once through a failover. One thread uses it.
 */
final class Loader implements AutoCloseable {
  private static final long TIMEOUT_NANOS = SECONDS.toNanos(60);
  private static final int WINDOW_BYTES = 4 << 20;
  private static final int CALL_OVERHEAD_BYTES = 256;

  private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
  private final List<Origin> origins = new ArrayList<>();
  private final List<Lane> lanes = new ArrayList<>();
  private final Semaphore window = new Semaphore(WINDOW_BYTES);
  private final Set<String> scripts = new HashSet<>();
  private final AtomicReference<@Nullable String> firstError = new AtomicReference<>();
  private final SlotMap slots;
  private final Progress progress;

  Loader(Nodes nodes, Progress progress) {
    this.progress = progress;
    slots = new SlotMap(nodes.map());
    for (int group = 0; group < nodes.map().getGroupsCount(); group++) {
      origins.add(new Origin(group, nodes.linksTo(group), thread));
      lanes.add(new Lane(group));
    }
  }

  /** Refuses a cluster that has keys, or with {@code flush} removes them. */
  void requireEmpty(boolean flush) {
    long keys =
        inEveryGroup(GroupReport.REQUEST).stream()
            .flatMap(reply -> GroupReport.from(reply).keys().stream())
            .reduce(0L, Long::sum);
    if (flush) {
      inEveryGroup(Args.ofText("FLUSHALL"));
    } else if (keys > 0) {
      throw new TransferException(
          "the cluster is not empty; give --flush to remove its " + keys + " keys first");
    }
  }

  /** Waits for the replies. */
  List<Reply> inEveryGroup(Args command) {
    Queue<Reply> replies = new ConcurrentLinkedQueue<>();
    for (int group = 0; group < origins.size(); group++) {
      send(group, 0, command, replies::add);
    }
    finish();
    return List.copyOf(replies);
  }

  void add(Block block) {
    for (ByteString script : block.getScriptsList()) {
      Bytes source = Results.toBytes(script);
      if (scripts.add(Scripts.digest(source))) {
        inEveryGroup(Args.of(Bytes.utf8("SCRIPT"), Bytes.utf8("LOAD"), source));
      }
    }
    block.getPiecesList().forEach(this::add);
  }

  void add(Piece piece) {
    for (Args command : PieceCommands.of(piece)) {
      send(slots.groupOf(Slots.of(command.get(1))), piece.getDatabase(), command, reply -> {});
    }
    progress.advance(piece.getLast() ? 1 : 0);
  }

  /** Waits until all that was sent is durable. */
  void finish() {
    window.acquireUninterruptibly(WINDOW_BYTES);
    window.release(WINDOW_BYTES);
    throwIfFailed();
  }

  private void send(int group, int database, Args command, Consumer<Reply> onReply) {
    int weight = (int) Math.min(WINDOW_BYTES, CALL_OVERHEAD_BYTES + command.packedSize());
    window.acquireUninterruptibly(weight);
    throwIfFailed();
    lanes
        .get(group)
        .submit(
            new Call(database, command, true, TIMEOUT_NANOS) {
              @Override
              protected Origin route() {
                return origins.get(group);
              }

              @Override
              protected void complete(Reply reply) {
                if (reply instanceof Reply.Refusal refusal) {
                  firstError.compareAndSet(null, refusal.text());
                } else if (reply instanceof Reply.Failure failure) {
                  firstError.compareAndSet(null, failure.text());
                }
                onReply.accept(reply);
                window.release(weight);
              }
            });
  }

  private void throwIfFailed() {
    String error = firstError.get();
    if (error != null) {
      throw new TransferException(
          "the cluster answered '" + error + "', and may hold only part of the data");
    }
  }

  @Override
  public void close() {
    lanes.forEach(Lane::close);
    CompletableFuture<?>[] ended =
        origins.stream().map(Origin::close).toArray(CompletableFuture<?>[]::new);
    // Groups end idle sessions by themselves, so it is not worth a long wait.
    CompletableFuture.allOf(ended).completeOnTimeout(null, 1, SECONDS).join();
    thread.shutdownNow();
  }
}
