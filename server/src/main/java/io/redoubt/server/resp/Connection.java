package io.redoubt.server.resp;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import java.io.IOException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One client's socket: decides when to read, when to run commands, when to write and when to close.
 *
 * <p>Reading stops only for waits that end by themselves, such as a full pipeline. It goes on while
 * replies pile up, because many clients read nothing until they have written a whole pipeline.
 */
final class Connection extends ChannelInboundHandlerAdapter {
  private static final Logger LOG = LoggerFactory.getLogger(Connection.class);
  private static final int SMALL_OUTPUT_BYTES = 64 << 10;

  private final Backend backend;
  private final Channel channel;
  private final Session session;
  private final BufferBudget.Account account;
  private final Input input;
  private final RequestParser parser;
  private final Output output;
  private final Pipeline pipeline;
  private final AtomicBoolean wakeScheduled = new AtomicBoolean();
  private final Runnable wakeTask = this::awake;
  private boolean inputEnded;
  private long transactionBytes;

  Connection(Backend backend, Channel channel, Session session) {
    this.backend = backend;
    this.channel = channel;
    this.session = session;
    account = backend.budget().openRevocable(() -> onLoop(this::evict));
    input = new Input(account);
    output = new Output(channel, account, this::wake);
    parser = new RequestParser(input, account, backend.maxBulkBytes());
    pipeline = new Pipeline(backend, session, parser, output, this::wake);
    session.subscriber.onNews(this::wake);
  }

  /** Sends an error if the socket takes it at once, and closes. */
  static void turnAway(Channel channel, String error) {
    var unused = channel.writeAndFlush(Unpooled.copiedBuffer("-" + error + "\r\n", US_ASCII));
    unused = channel.close();
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    ByteBuf bytes = (ByteBuf) message;
    try {
      backend.clients().bytesRead.add(bytes.readableBytes());
      if (!isStopped()) {
        input.add(ByteBufUtil.getBytes(bytes));
      }
    } finally {
      bytes.release();
    }
    runCommands();
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext context) {
    session.activeNanos = System.nanoTime();
    // After the other ready sockets have been read: writes in a row wake their readers less often.
    wake();
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event) {
    if (event instanceof ChannelInputShutdownEvent) {
      inputEnded = true;
      advance();
    }
  }

  /** The commands that have been read still run. */
  @Override
  public void channelInactive(ChannelHandlerContext context) {
    backend.clients().remove(session);
    inputEnded = true;
    output.discard();
    advance();
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    if (cause instanceof IOException) {
      var unused = channel.close();
    } else {
      abort(cause);
    }
  }

  /** Any thread may call this. Calls that come close together share one task and one write. */
  private void wake() {
    if (!wakeScheduled.get() && wakeScheduled.compareAndSet(false, true)) {
      onLoop(wakeTask);
    }
  }

  private void awake() {
    wakeScheduled.set(false);
    try {
      advance();
    } catch (Throwable failure) {
      abort(failure);
    }
  }

  private void advance() {
    boolean starved = runCommands();
    if (session.subscriber.cutOffFor() != null && !account.isClosed()) {
      LOG.warn(
          "Closing the connection from {}: {}", session.address, session.subscriber.cutOffFor());
      dropBuffers();
    }
    pipeline.publishStatistics();
    long written = output.flush();
    if (written > 0) {
      backend.clients().bytesWritten.add(written);
    }
    session.inputBytes = input.size();
    session.outputBytes = output.size();
    if (!starved && mayStartCommand()) {
      // The write made room, or the budget is settling. Other connections get their turn first.
      wake();
    } else if (pipeline.isIdle()
        && output.size() == 0
        && (session.isEnding() || (inputEnded && starved))) {
      close();
    }
  }

  /** Returns whether it stopped for lack of input. */
  private boolean runCommands() {
    pipeline.collectReplies();
    boolean starved = false;
    while (!starved && mayStartCommand() && !backend.budget().isSettling()) {
      starved = !pipeline.startNext();
    }
    chargeTransaction();
    if (inputEnded) {
      pipeline.stopWaiting();
    }
    // Only by reading does a blocked connection learn that its client has gone.
    boolean paused = (pipeline.isFull() && !pipeline.isBlocked()) || backend.budget().isSettling();
    boolean read = isStopped() || input.size() == 0 || !paused;
    if (read != channel.config().isAutoRead()) {
      channel.config().setAutoRead(read);
    }
    return starved;
  }

  private void chargeTransaction() {
    long growth = session.transaction.bytes() - transactionBytes;
    transactionBytes += growth;
    if (growth > 0) {
      account.take(growth);
    } else if (growth < 0) {
      account.release(-growth);
    }
  }

  private boolean mayStartCommand() {
    return !isStopped() && !pipeline.isFull() && !isBackedUp();
  }

  private boolean isStopped() {
    return session.isEnding() || account.isClosed();
  }

  /** Whether the client is far behind, and its requests are cheaper to keep than their replies. */
  private boolean isBackedUp() {
    BufferBudget budget = backend.budget();
    return output.size() > Math.max(SMALL_OUTPUT_BYTES, input.size())
        && (budget.isCrowded() || output.size() > budget.limit() / 8);
  }

  private void evict() {
    LOG.warn(
        "Closing the connection from {}: client buffers are full, and it holds the most ({} bytes)",
        session.address,
        account.used());
    backend.clients().evictions.increment();
    if (pipeline.isIdle() && input.size() == 0 && output.size() == 0 && !output.hasDropped()) {
      turnAway(channel, RequestParser.NO_ROOM);
    }
    dropBuffers();
  }

  private void abort(Throwable cause) {
    LOG.error("Closing the connection from {}", session.address, cause);
    close();
  }

  private void close() {
    dropBuffers();
    pipeline.close();
  }

  /** Commands that are still running keep this object alive, so it has to let go by itself. */
  private void dropBuffers() {
    session.kill();
    session.subscriber.reset();
    input.discard();
    parser.consume();
    output.discard();
    account.close();
  }

  private void onLoop(Runnable task) {
    try {
      channel.eventLoop().execute(task);
    } catch (RejectedExecutionException stopping) {
      LOG.debug("The event loop of {} has stopped, and closed it", session.address);
    }
  }
}
