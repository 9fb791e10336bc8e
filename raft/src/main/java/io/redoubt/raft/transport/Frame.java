package io.redoubt.raft.transport;

import com.google.common.io.ByteStreams;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.MessageLite;
import io.grpc.Drainable;
import io.grpc.KnownLength;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;

/** A message between peers: its kind, the id that pairs a response with its request, and a body. */
public final class Frame {
  static final MethodDescriptor<Frame, Frame> EXCHANGE =
      MethodDescriptor.newBuilder(new Marshaller(), new Marshaller())
          .setType(MethodDescriptor.MethodType.BIDI_STREAMING)
          .setFullMethodName("redoubt.raft.v1.Peer/Exchange")
          .build();

  /** The transport's own kind. Its user picks the others, up to 127. */
  static final int PING = 0;

  private static final int HEADER_BYTES = 1 + Long.BYTES;

  private final byte[] bytes;

  private Frame(byte[] bytes) {
    this.bytes = bytes;
  }

  /** Serializes at once, so the message may refer to buffers that are about to be reused. */
  public static Frame of(int kind, MessageLite body) {
    Frame frame = allocate(kind, body.getSerializedSize());
    try {
      body.writeTo(CodedOutputStream.newInstance(frame.body()));
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    return frame;
  }

  static Frame allocate(int kind, int bodyBytes) {
    byte[] bytes = new byte[HEADER_BYTES + bodyBytes];
    bytes[0] = (byte) kind;
    return new Frame(bytes);
  }

  public int kind() {
    return bytes[0];
  }

  public ByteBuffer body() {
    return ByteBuffer.wrap(bytes, HEADER_BYTES, bytes.length - HEADER_BYTES);
  }

  long id() {
    return ByteBuffer.wrap(bytes).getLong(1);
  }

  /** Sets the id, once, just before the frame is sent. */
  Frame numbered(long id) {
    ByteBuffer.wrap(bytes).putLong(1, id);
    return this;
  }

  private static final class Marshaller implements MethodDescriptor.Marshaller<Frame> {
    @Override
    public InputStream stream(Frame frame) {
      return new Source(frame.bytes);
    }

    @Override
    public Frame parse(InputStream stream) {
      try {
        byte[] bytes = new byte[stream.available()];
        ByteStreams.readFully(stream, bytes);
        if (bytes.length < HEADER_BYTES || !(stream instanceof KnownLength)) {
          throw new IOException("not a frame");
        }
        return new Frame(bytes);
      } catch (IOException e) {
        throw Status.INVALID_ARGUMENT.withCause(e).asRuntimeException();
      }
    }
  }

  /** Lets gRPC take the bytes in one copy. */
  private static final class Source extends ByteArrayInputStream implements Drainable, KnownLength {
    Source(byte[] bytes) {
      super(bytes);
    }

    @Override
    public int drainTo(OutputStream target) throws IOException {
      return (int) transferTo(target);
    }
  }
}
