package io.redoubt.server.machine;

import io.redoubt.proto.origin.Answer;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Invocation;
import io.redoubt.proto.wire.Reply;
import java.util.ArrayList;
import java.util.List;

/** A batch of reads and its replies so far. It may take several turns at the state machine. */
public final class ReadBatch {
  /** The answer stops after this weight of replies, and the origin asks for the rest. */
  private static final long MAX_WEIGHT = 4 << 20;

  private final List<Invocation> invocations;
  private final List<Reply> replies;
  private final boolean fromReplica;
  private long weight;
  private boolean handedBack;

  /** Why a turn ended. */
  public enum Progress {
    DONE,
    /** The next command may be slow, so an I/O thread must not run it. */
    NEEDS_WORKER,
    /** The next command has to wait until the log's time catches up. */
    NEEDS_LOG
  }

  /** Throws {@link MalformedException} if the bytes are not a batch. */
  public ReadBatch(Bytes commands) {
    this(Invocation.unpackAll(commands), false);
  }

  public ReadBatch(List<Invocation> invocations, boolean fromReplica) {
    this.invocations = invocations;
    this.fromReplica = fromReplica;
    replies = new ArrayList<>(invocations.size());
  }

  /** Whether any replica may answer, however far behind. */
  public boolean fromReplica() {
    return fromReplica;
  }

  public Answer answer() {
    return new Answer.Replies(replies);
  }

  List<Invocation> commands() {
    return invocations;
  }

  int answered() {
    return replies.size();
  }

  /** After a command that is handed back, those of its lane must not run. */
  boolean isDone() {
    return replies.size() == invocations.size() || weight > MAX_WEIGHT || handedBack;
  }

  void add(Reply reply) {
    replies.add(reply);
    weight += Reply.weigh(reply);
    handedBack = reply instanceof Reply.Failure;
  }
}
