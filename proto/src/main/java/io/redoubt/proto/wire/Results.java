package io.redoubt.proto.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import io.redoubt.proto.v1.Result;
import java.util.List;

/** Converts between replies and the {@link Result} messages of the unary call. */
public final class Results {
  private Results() {}

  public static Result toResult(Reply reply) {
    Result.Builder result = Result.newBuilder();
    if (reply instanceof Reply.Bulk bulk) {
      result.setBulk(toByteString(bulk.bytes()));
    } else if (reply instanceof Reply.Verbatim verbatim) {
      result.setBulk(toByteString(verbatim.bytes()));
    } else if (reply instanceof Reply.Real real) {
      result.setReal(real.text().latin1());
    } else if (reply instanceof Reply.Int number) {
      result.setInteger(number.value());
    } else if (reply instanceof Reply.Status status) {
      result.setStatus(readable(status.text()));
    } else if (reply instanceof Reply.Refusal refusal) {
      result.setError(readable(refusal.text()));
    } else if (reply instanceof Reply.Aggregate aggregate) {
      Result.Items.Builder items =
          switch (aggregate.shape()) {
            case ARRAY, PAIRS -> result.getArrayBuilder();
            case SET -> result.getSetBuilder();
            case MAP -> result.getMapBuilder();
          };
      aggregate.items().forEach(item -> items.addItems(toResult(item)));
    } else if (reply instanceof Reply.Failure failure) {
      if (failure.code() == Reply.Code.UNCERTAIN) {
        result.setOutcomeUnknown(failure.detail());
      } else {
        result.setNotApplied(failure.detail());
      }
    } else {
      result.setNil(Result.Nil.getDefaultInstance());
    }
    return result.build();
  }

  public static Reply toReply(Result result) {
    return switch (result.getKindCase()) {
      case NIL -> Reply.NIL;
      case STATUS -> new Reply.Status(result.getStatusBytes().toString(ISO_8859_1));
      case REAL -> new Reply.Real(Bytes.utf8(result.getReal()));
      case INTEGER -> Reply.of(result.getInteger());
      case BULK -> Reply.bulk(toBytes(result.getBulk()));
      case ARRAY -> Reply.array(toReplies(result.getArray()));
      case SET -> Reply.set(toReplies(result.getSet()));
      case MAP -> Reply.map(toReplies(result.getMap()));
      case ERROR -> new Reply.Refusal(result.getErrorBytes().toString(ISO_8859_1));
      case NOT_APPLIED -> new Reply.Failure(Reply.Code.CLUSTERDOWN, result.getNotApplied());
      case OUTCOME_UNKNOWN -> new Reply.Failure(Reply.Code.UNCERTAIN, result.getOutcomeUnknown());
      case KIND_NOT_SET -> throw new MalformedException("a result of an unknown kind");
    };
  }

  /** Shares the bytes rather than copying them. */
  public static ByteString toByteString(Bytes bytes) {
    return UnsafeByteOperations.unsafeWrap(bytes.array(), bytes.offset(), bytes.length());
  }

  public static Bytes toBytes(ByteString bytes) {
    return Bytes.wrap(bytes.toByteArray());
  }

  /** The text of a status or an error, with the client's bytes in it read as UTF-8. */
  public static String readable(String replyText) {
    return new String(replyText.getBytes(ISO_8859_1), UTF_8);
  }

  private static List<Reply> toReplies(Result.Items items) {
    return items.getItemsList().stream().map(Results::toReply).toList();
  }
}
