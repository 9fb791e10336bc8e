package io.redoubt.server.resp;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.value.Decimals;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Encodes replies into a queue of buffers. Small replies share one; a large string is wrapped. */
final class ReplyEncoder {
  private static final int MIN_BUFFER_BYTES = 256;
  private static final int FULL_BUFFER_BYTES = 48 << 10;
  private static final int MAX_COPIED_BYTES = 16 << 10;
  private static final int CRLF = '\r' << 8 | '\n';
  private static final Bytes PLAIN_TEXT = Bytes.utf8("txt:");

  private final ByteBufAllocator allocator;
  private final Queue<ByteBuf> full = new ArrayDeque<>(2);
  private final byte[] header = new byte[1 + Decimals.MAX_LONG_LENGTH + 2];
  private long fullBytes;
  private @Nullable ByteBuf open;
  private int expectedBytes = MIN_BUFFER_BYTES;

  ReplyEncoder(ByteBufAllocator allocator) {
    this.allocator = allocator;
    header[header.length - 2] = '\r';
    header[header.length - 1] = '\n';
  }

  /** The bytes that {@link #poll} has yet to give. */
  long size() {
    return fullBytes + (open == null ? 0 : open.readableBytes());
  }

  /** The oldest buffer, which the caller must release; null if there is none. */
  @Nullable ByteBuf poll() {
    if (full.isEmpty()) {
      closeBuffer();
    }
    ByteBuf oldest = full.poll();
    if (oldest != null) {
      fullBytes -= oldest.readableBytes();
    }
    return oldest;
  }

  void add(Reply reply, boolean resp3) {
    if (reply instanceof Reply.Bulk bulk) {
      number('$', bulk.bytes().length());
      body(bulk.bytes());
    } else if (reply instanceof Reply.Status status) {
      line('+', status.text());
    } else if (reply instanceof Reply.Int integer) {
      number(':', integer.value());
    } else if (reply instanceof Reply.Nil nil) {
      if (resp3) {
        line('_', "");
      } else {
        number(nil == Reply.Nil.BULK ? '$' : '*', -1);
      }
    } else if (reply instanceof Reply.Aggregate aggregate) {
      aggregate(aggregate, resp3);
    } else if (reply instanceof Reply.Real real) {
      if (resp3) {
        buffer().writeByte(',');
      } else {
        number('$', real.text().length());
      }
      body(real.text());
    } else if (reply instanceof Reply.Verbatim verbatim) {
      Bytes format = resp3 ? PLAIN_TEXT : Bytes.EMPTY;
      number(resp3 ? '=' : '$', format.length() + verbatim.bytes().length());
      copy(format);
      body(verbatim.bytes());
    } else if (reply instanceof Reply.Pushes pushes) {
      for (List<Reply> push : pushes.each()) {
        number(resp3 ? '>' : '*', push.size());
        push.forEach(item -> add(item, resp3));
      }
    } else if (reply instanceof Reply.Refusal refusal) {
      line('-', refusal.text());
    } else {
      line('-', ((Reply.Failure) reply).text());
    }
  }

  private void aggregate(Reply.Aggregate aggregate, boolean resp3) {
    int count = aggregate.items().size();
    Reply.Shape shape = resp3 ? aggregate.shape() : Reply.Shape.ARRAY;
    switch (shape) {
      case ARRAY -> number('*', count);
      case SET -> number('~', count);
      case MAP -> number('%', count / 2);
      case PAIRS -> number('*', count / 2);
    }
    for (int i = 0; i < count; i++) {
      if (shape == Reply.Shape.PAIRS && i % 2 == 0) {
        number('*', 2);
      }
      add(aggregate.items().get(i), resp3);
    }
  }

  /** A line break in the text would let a client's words pass for another reply. */
  private void line(char type, String text) {
    ByteBuf out = buffer().writeByte(type);
    for (int i = 0; i < text.length(); i++) {
      char character = text.charAt(i);
      out.writeByte(
          character == '\r' || character == '\n' ? ' ' : character > 0xff ? '?' : character);
    }
    out.writeShort(CRLF);
  }

  private void number(char type, long value) {
    int start = header.length - 2;
    long rest = value;
    do {
      header[--start] = (byte) ('0' + Math.abs(rest % 10));
      rest /= 10;
    } while (rest != 0);
    if (value < 0) {
      header[--start] = '-';
    }
    header[--start] = (byte) type;
    buffer().writeBytes(header, start, header.length - start);
  }

  private void body(Bytes bytes) {
    if (bytes.length() <= MAX_COPIED_BYTES) {
      copy(bytes);
    } else {
      closeBuffer();
      enqueue(Unpooled.wrappedBuffer(bytes.array(), bytes.offset(), bytes.length()));
    }
    buffer().writeShort(CRLF);
  }

  private void copy(Bytes bytes) {
    buffer().writeBytes(bytes.array(), bytes.offset(), bytes.length());
  }

  private ByteBuf buffer() {
    if (open != null && open.readableBytes() >= FULL_BUFFER_BYTES) {
      closeBuffer();
    }
    if (open == null) {
      open = allocator.ioBuffer(expectedBytes);
    }
    return open;
  }

  private void closeBuffer() {
    if (open != null) {
      // A client tends to repeat itself, and growing a buffer costs a copy.
      expectedBytes = Math.max(MIN_BUFFER_BYTES, open.readableBytes());
      enqueue(open);
      open = null;
    }
  }

  private void enqueue(ByteBuf buffer) {
    full.add(buffer);
    fullBytes += buffer.readableBytes();
  }
}
