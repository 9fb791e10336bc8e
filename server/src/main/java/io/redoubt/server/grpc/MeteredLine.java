package io.redoubt.server.grpc;

import io.redoubt.proto.origin.Answer;
import io.redoubt.proto.origin.Request;
import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Invocation;
import io.redoubt.proto.wire.MalformedException;
import io.redoubt.server.command.Command;
import io.redoubt.server.command.DataCommands;
import io.redoubt.server.metrics.Activity;
import io.redoubt.server.metrics.Traffic;
import io.redoubt.server.shard.Line;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Counts and times the batches of a client. Each command is taken to last as long as its batch. */
public final class MeteredLine implements Line {
  /** Stands for gRPC clients in the slow log, where Redis clients expect a host and a port. */
  static final String CLIENT_ADDRESS = "grpc:0";

  private final Line line;
  private final Activity activity;

  private MeteredLine(Line line, Activity activity) {
    this.line = line;
    this.activity = activity;
  }

  /** For the clients' port only: what peers forward was counted where it came in. */
  public static IntFunction<@Nullable Line> around(
      IntFunction<@Nullable Line> replicas, Activity activity) {
    return group -> {
      Line line = replicas.apply(group);
      return line == null ? null : new MeteredLine(line, activity);
    };
  }

  @Override
  public void send(Request request, Consumer<Answer> onAnswer) {
    if (request instanceof Request.Write write) {
      line.send(request, timed(activity.grpc().writes(), write.commands(), onAnswer));
    } else if (request instanceof Request.Read read) {
      line.send(request, timed(activity.grpc().reads(), read.commands(), onAnswer));
    } else {
      line.send(request, onAnswer);
    }
  }

  private Consumer<Answer> timed(Traffic.Meter meter, Bytes commands, Consumer<Answer> onAnswer) {
    long startNanos = System.nanoTime();
    return answer -> {
      long nanos = System.nanoTime() - startNanos;
      if (answer instanceof Answer.Replies replies && !replies.replies().isEmpty()) {
        int count = replies.replies().size();
        meter.commands().add(count);
        meter.latency().add(nanos, count);
        if (activity.slowLog().isSlow(nanos)) {
          logSlow(commands, count, nanos);
        }
      }
      onAnswer.accept(answer);
    };
  }

  private void logSlow(Bytes commands, int answered, long nanos) {
    List<Invocation> batch;
    try {
      batch = Invocation.unpackAll(commands);
    } catch (MalformedException lastPieceOfALargeCommand) {
      return;
    }
    for (int i = 0; i < Math.min(answered, batch.size()); i++) {
      Args args = batch.get(i).args();
      Command command = DataCommands.TABLE.find(args);
      if (command != null && (i == 0 || activity.slowLog().wantsAlso(command))) {
        activity.slowLog().add(args, nanos, CLIENT_ADDRESS, "");
      }
    }
  }

  @Override
  public void close() {
    line.close();
  }
}
