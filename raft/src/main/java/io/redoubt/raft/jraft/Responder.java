package io.redoubt.raft.jraft;

import com.alipay.sofa.jraft.rpc.Connection;
import com.alipay.sofa.jraft.rpc.RpcContext;
import com.alipay.sofa.jraft.rpc.RpcRequestClosure;
import com.google.protobuf.Message;
import java.util.function.Consumer;

/** Where JRaft sends the response to a request. */
record Responder(Consumer<Message> respond) implements RpcContext {
  static RpcRequestClosure closure(Consumer<Message> respond) {
    return new RpcRequestClosure(new Responder(respond));
  }

  @Override
  public void sendResponse(Object response) {
    respond.accept((Message) response);
  }

  @Override
  public Connection getConnection() {
    throw new UnsupportedOperationException("only JRaft's own processors use connections");
  }

  @Override
  public String getRemoteAddress() {
    return "peer";
  }
}
