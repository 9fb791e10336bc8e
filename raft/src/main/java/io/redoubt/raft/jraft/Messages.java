package io.redoubt.raft.jraft;

import com.alipay.sofa.jraft.rpc.RpcRequests;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.UnsafeByteOperations;
import io.redoubt.raft.transport.Frame;
import io.redoubt.raft.transport.Traffic;
import java.io.UncheckedIOException;
import java.util.List;

/** Puts JRaft's messages in frames. Its administrative messages have no kind, so none gets in. */
final class Messages {
  /** A message's kind is its place here, counted from 1. Only append to this list. */
  private static final List<Message> KINDS =
      List.of(
          RpcRequests.AppendEntriesRequest.getDefaultInstance(),
          RpcRequests.AppendEntriesResponse.getDefaultInstance(),
          RpcRequests.ErrorResponse.getDefaultInstance(),
          RpcRequests.RequestVoteRequest.getDefaultInstance(),
          RpcRequests.RequestVoteResponse.getDefaultInstance(),
          RpcRequests.TimeoutNowRequest.getDefaultInstance(),
          RpcRequests.TimeoutNowResponse.getDefaultInstance(),
          RpcRequests.InstallSnapshotRequest.getDefaultInstance(),
          RpcRequests.InstallSnapshotResponse.getDefaultInstance(),
          RpcRequests.GetFileRequest.getDefaultInstance(),
          RpcRequests.GetFileResponse.getDefaultInstance());

  private Messages() {}

  static Frame toFrame(Message message) {
    for (int i = 0; i < KINDS.size(); i++) {
      if (KINDS.get(i).getClass() == message.getClass()) {
        return Frame.of(i + 1, message);
      }
    }
    throw new IllegalArgumentException("peers do not exchange " + message.getClass());
  }

  static Message toMessage(Frame frame) {
    try {
      // Frames never change, so entries may be views of them.
      CodedInputStream body = UnsafeByteOperations.unsafeWrap(frame.body()).newCodedInput();
      body.enableAliasing(true);
      return KINDS.get(frame.kind() - 1).getParserForType().parseFrom(body);
    } catch (InvalidProtocolBufferException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The stream for a request. A probe has data, though none long, and must stay in order. */
  static Traffic trafficOf(Message request) {
    if (request instanceof RpcRequests.AppendEntriesRequest append) {
      return append.hasData() || append.getEntriesCount() > 0 ? Traffic.ENTRIES : Traffic.CONTROL;
    }
    return request instanceof RpcRequests.GetFileRequest ? Traffic.SNAPSHOTS : Traffic.CONTROL;
  }
}
