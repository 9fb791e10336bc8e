package io.redoubt.server.http;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ListenableFuture;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.util.JsonFormat;
import io.grpc.ManagedChannel;
import io.redoubt.proto.v1.ClusterMap;
import io.redoubt.proto.v1.GetNodeStatusRequest;
import io.redoubt.proto.v1.GetNodeStatusResponse;
import io.redoubt.proto.v1.StoreGrpc;
import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.cluster.Member;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.DataCommands;
import io.redoubt.server.http.v1.Overview;
import java.util.List;
import java.util.Objects;

/** Asks the whole cluster for what the status page shows. What is late is left out. */
final class Survey {
  private static final long PATIENCE_MILLIS = 1000;
  private static final int MAX_TEXT_BYTES = 200;
  private static final Args LIST_LOCKS = Args.ofText("lock.list", "count", "100");

  private final Member member;

  Survey(Member member) {
    this.member = member;
  }

  /** Blocks for about a second at most. */
  String json() {
    GetNodeStatusResponse own = member.admin().status();
    ClusterMap map = member.admin().map();
    List<ListenableFuture<GetNodeStatusResponse>> others =
        map.getMembersList().stream()
            .map(ClusterMap.Member::getId)
            .filter(id -> !id.equals(own.getId()))
            .map(this::statusOf)
            .toList();
    Reply locks =
        member
            .store()
            .gather(DataCommands.TABLE.lookup(LIST_LOCKS), 0, LIST_LOCKS)
            .exceptionally(CommandException::replyFor)
            .completeOnTimeout(Reply.NIL, PATIENCE_MILLIS, MILLISECONDS)
            .join();

    Overview.Builder overview =
        Overview.newBuilder().setAnsweredBy(own.getId()).setMap(map).addNodes(own);
    Objects.requireNonNull(Futures.getUnchecked(Futures.successfulAsList(others))).stream()
        .filter(Objects::nonNull)
        .forEach(overview::addNodes);
    if (locks instanceof Reply.Aggregate list) {
      overview.setLocksKnown(true).addAllLocks(list.items().stream().map(Survey::lock).toList());
    }
    try {
      return JsonFormat.printer()
          .includingDefaultValueFields()
          .omittingInsignificantWhitespace()
          .print(overview);
    } catch (InvalidProtocolBufferException onlyForAny) {
      throw new AssertionError(onlyForAny);
    }
  }

  private ListenableFuture<GetNodeStatusResponse> statusOf(String peer) {
    ManagedChannel channel = member.channelTo(peer);
    // So that a node shows as soon as it is back.
    channel.resetConnectBackoff();
    return StoreGrpc.newFutureStub(channel)
        .withDeadlineAfter(PATIENCE_MILLIS, MILLISECONDS)
        .getNodeStatus(GetNodeStatusRequest.getDefaultInstance());
  }

  private static Overview.Lock lock(Reply description) {
    List<Reply> fields = ((Reply.Aggregate) description).items();
    return Overview.Lock.newBuilder()
        .setName(text(fields, "name"))
        .setOwner(text(fields, "owner"))
        .setToken(number(fields, "token"))
        .setMillisLeft(number(fields, "ttl"))
        .setWaiters(number(fields, "waiters"))
        .setHolders(number(fields, "holders"))
        .build();
  }

  private static String text(List<Reply> fields, String name) {
    Bytes bytes = ((Reply.Bulk) value(fields, name)).bytes();
    return bytes.length() > MAX_TEXT_BYTES
        ? bytes.slice(0, MAX_TEXT_BYTES) + "…"
        : bytes.toString();
  }

  private static long number(List<Reply> fields, String name) {
    return ((Reply.Int) value(fields, name)).value();
  }

  private static Reply value(List<Reply> fields, String name) {
    int at = 0;
    while (!fields.get(at).equals(Reply.text(name))) {
      at += 2;
    }
    return fields.get(at + 1);
  }
}
