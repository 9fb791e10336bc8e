package io.redoubt.proto.origin;

import com.google.protobuf.ByteString;
import io.redoubt.proto.v1.BatchRequest;
import io.redoubt.proto.v1.BatchResponse;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Invocation;
import io.redoubt.proto.wire.MalformedException;
import io.redoubt.proto.wire.ReplyCodec;
import io.redoubt.proto.wire.Results;
import java.util.ArrayList;
import java.util.List;

/** Converts between the messages of the batch stream and requests and answers. */
public final class Frames {
  private Frames() {}

  static BatchRequest toFrame(long id, int group, Request request) {
    BatchRequest.Builder frame = BatchRequest.newBuilder().setId(id).setGroup(group);
    if (request instanceof Request.Write write) {
      frame.setWrite(
          BatchRequest.Write.newBuilder()
              .setSession(write.session())
              .setNumber(write.number())
              .setConfirmed(write.confirmed())
              .setCommands(Results.toByteString(write.commands()))
              .setMore(write.more())
              .setHeard(write.news().heard())
              .addAllCancels(write.news().cancels()));
    } else if (request instanceof Request.Listen listen) {
      frame.setListen(
          BatchRequest.Listen.newBuilder().setSession(listen.session()).setHeard(listen.heard()));
    } else if (request instanceof Request.Read read) {
      frame.setRead(
          BatchRequest.Read.newBuilder()
              .setCommands(Results.toByteString(read.commands()))
              .setFromReplica(read.fromReplica()));
    } else if (request instanceof Request.Open open) {
      frame.setOpen(BatchRequest.Open.newBuilder().setReplaces(open.replaces()));
    } else if (request instanceof Request.Close close) {
      frame.setClose(BatchRequest.Close.newBuilder().setSession(close.session()));
    } else {
      frame.setLocate(BatchRequest.Locate.getDefaultInstance());
    }
    return frame.build();
  }

  /** Throws {@link MalformedException} for a frame that breaks the contract. */
  public static Request toRequest(BatchRequest frame) {
    return switch (frame.getKindCase()) {
      case LOCATE -> new Request.Locate();
      case OPEN -> new Request.Open(frame.getOpen().getReplaces());
      case CLOSE -> new Request.Close(frame.getClose().getSession());
      case READ ->
          new Request.Read(
              commands(frame.getRead().getCommands()), frame.getRead().getFromReplica());
      case LISTEN ->
          new Request.Listen(frame.getListen().getSession(), frame.getListen().getHeard());
      case WRITE -> {
        BatchRequest.Write write = frame.getWrite();
        if (write.getCancelsCount() > Invocation.MAX_BATCH_COMMANDS) {
          throw new MalformedException(
              "a batch has more than " + Invocation.MAX_BATCH_COMMANDS + " cancels");
        }
        yield new Request.Write(
            write.getSession(),
            write.getNumber(),
            write.getConfirmed(),
            commands(write.getCommands()),
            write.getMore(),
            new Request.News(write.getHeard(), write.getCancelsList()));
      }
      case KIND_NOT_SET -> throw new MalformedException("a request of an unknown kind");
    };
  }

  private static Bytes commands(ByteString packed) {
    if (packed.size() > Invocation.MAX_BATCH_BYTES) {
      throw new MalformedException("a batch is over " + Invocation.MAX_BATCH_BYTES + " bytes");
    }
    return Results.toBytes(packed);
  }

  /** The one or more frames that carry an answer. They share the bytes of its packed replies. */
  public static List<BatchResponse> toFrames(long id, Answer answer) {
    BatchResponse.Builder frame = BatchResponse.newBuilder().setId(id);
    if (answer instanceof Answer.Leading leading) {
      return List.of(frame.setLeadingTerm(leading.term()).build());
    } else if (answer instanceof Answer.Opened opened) {
      return List.of(frame.setOpenedSession(opened.session()).build());
    } else if (answer instanceof Answer.Problem problem) {
      return List.of(frame.setProblem(toFrame(problem)).build());
    }
    List<BatchResponse> frames = new ArrayList<>(1);
    Bytes rest = ReplyCodec.packAll(((Answer.Replies) answer).replies());
    do {
      int cut = Math.min(rest.length(), Invocation.MAX_BATCH_BYTES);
      frame.setReplies(
          BatchResponse.Replies.newBuilder()
              .setReplies(Results.toByteString(rest.slice(0, cut)))
              .setMore(cut < rest.length()));
      frames.add(frame.build());
      rest = rest.slice(cut, rest.length());
    } while (!rest.isEmpty());
    return frames;
  }

  private static BatchResponse.Problem toFrame(Answer.Problem problem) {
    return switch (problem) {
      case REFUSED -> BatchResponse.Problem.PROBLEM_REFUSED;
      case LOST -> BatchResponse.Problem.PROBLEM_LOST;
      case NO_SESSION -> BatchResponse.Problem.PROBLEM_NO_SESSION;
    };
  }

  /** The answer that ends with {@code last}. Whatever is not understood counts as lost. */
  static Answer toAnswer(BatchResponse last, List<Bytes> replyPieces) {
    return switch (last.getKindCase()) {
      case REPLIES -> new Answer.Replies(ReplyCodec.unpackAll(Bytes.join(replyPieces)));
      case LEADING_TERM -> new Answer.Leading(last.getLeadingTerm());
      case OPENED_SESSION -> new Answer.Opened(last.getOpenedSession());
      case PROBLEM, KIND_NOT_SET ->
          switch (last.getProblem()) {
            case PROBLEM_REFUSED -> Answer.Problem.REFUSED;
            case PROBLEM_NO_SESSION -> Answer.Problem.NO_SESSION;
            default -> Answer.Problem.LOST;
          };
    };
  }
}
