package io.redoubt.server.resp;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.util.concurrent.Future;
import io.redoubt.proto.wire.Reply;
import org.jspecify.annotations.Nullable;

/**
 * The replies that the socket has not taken yet.
 *
 * <p>Netty gets one piece at a time, because it copies all that it is given into direct memory.
 */
final class Output {
  private static final int PIECE_BYTES = 256 << 10;

  private final Channel channel;
  private final BufferBudget.Account account;
  private final Runnable onProgress;
  private final ReplyEncoder encoder;
  private long size;
  private boolean discarding;

  /** Counted in full until its last piece is written, as its memory lasts that long. */
  private @Nullable ByteBuf sending;

  private @Nullable ChannelFuture lastWrite;

  /** {@code onProgress} runs when a write that had to wait is done, and should lead to a flush. */
  Output(Channel channel, BufferBudget.Account account, Runnable onProgress) {
    this.channel = channel;
    this.account = account;
    this.onProgress = onProgress;
    encoder = new ReplyEncoder(channel.alloc());
  }

  long size() {
    return size;
  }

  /** Whether a reply may have been lost, so that no other may follow. */
  boolean hasDropped() {
    return discarding;
  }

  void add(Reply reply, boolean resp3) {
    discarding |= account.isClosed();
    if (!discarding) {
      long before = encoder.size();
      encoder.add(reply, resp3);
      long added = encoder.size() - before;
      size += added;
      account.take(added);
    }
  }

  /** Writes until the socket is full. Returns how many bytes it handed over. */
  long flush() {
    long written = 0;
    while (lastWrite == null || lastWrite.isSuccess()) {
      if (sending == null || !sending.isReadable()) {
        nextBuffer();
      }
      if (sending == null) {
        break;
      }
      int length = Math.min(sending.readableBytes(), PIECE_BYTES);
      written += length;
      lastWrite = channel.writeAndFlush(sending.readRetainedSlice(length));
      if (!lastWrite.isSuccess()) {
        var unused = lastWrite.addListener(this::written);
      }
    }
    return written;
  }

  /** Drops these replies and all later ones. */
  void discard() {
    discarding = true;
    do {
      nextBuffer();
    } while (sending != null);
  }

  private void written(Future<?> write) {
    if (!write.isSuccess()) {
      discard();
    }
    onProgress.run();
  }

  private void nextBuffer() {
    if (sending != null) {
      size -= sending.writerIndex();
      account.release(sending.writerIndex());
      sending.release();
    }
    sending = encoder.poll();
  }
}
