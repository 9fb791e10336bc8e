package io.redoubt.server.resp;

import com.google.common.base.CharMatcher;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.util.NetUtil;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.pubsub.Subscriber;
import java.net.InetSocketAddress;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * What a connection's commands have made of it. Its own event loop changes it; the volatile fields
 * are those that CLIENT LIST and CLIENT KILL reach from other loops.
 */
final class Session {
  /** As set by CLIENT REPLY. */
  enum Replies {
    ON,
    OFF,
    SKIP_THIS_AND_NEXT,
    SKIP_THIS
  }

  private static final int MAX_LABEL_BYTES = 1024;

  final long id;
  final String address;
  final String localAddress;
  final long openedNanos = System.nanoTime();
  final Transaction transaction = new Transaction();
  final Subscriber subscriber;
  private final Channel channel;

  boolean authenticated;
  Replies replies = Replies.ON;
  volatile int database;
  volatile boolean resp3;
  volatile String name = "";
  volatile String libraryName = "";
  volatile String libraryVersion = "";
  volatile boolean noEvict;
  volatile boolean noTouch;
  volatile boolean readOnly;
  volatile String lastCommand = "NULL";
  volatile long activeNanos = openedNanos;
  volatile long inputBytes;
  volatile long outputBytes;

  /** The last command started, if it may wait and its reply has not been collected. */
  volatile @Nullable Blockage blockage;

  private volatile boolean ending;

  Session(long id, Channel channel, boolean authenticated, Subscriber subscriber) {
    this.subscriber = subscriber;
    this.id = id;
    this.channel = channel;
    this.authenticated = authenticated;
    address = NetUtil.toSocketAddressString((InetSocketAddress) channel.remoteAddress());
    localAddress = NetUtil.toSocketAddressString((InetSocketAddress) channel.localAddress());
  }

  /** Checks a word that CLIENT LIST will show, where it must stay one word of one line. */
  static String label(String what, Bytes word) {
    if (word.length() > MAX_LABEL_BYTES) {
      throw new CommandException(
          "ERR %s cannot be longer than %d bytes.".formatted(what, MAX_LABEL_BYTES));
    }
    String label = word.latin1();
    if (!CharMatcher.inRange('!', '~').matchesAllOf(label)) {
      throw new CommandException(
          "ERR " + what + " cannot contain spaces, newlines or special characters.");
    }
    return label;
  }

  /** Whether the command that has just started gets a reply. Call it once for each. */
  boolean takeReplyTurn() {
    Replies now = replies;
    if (now == Replies.SKIP_THIS_AND_NEXT) {
      replies = Replies.SKIP_THIS;
    } else if (now == Replies.SKIP_THIS) {
      replies = Replies.ON;
    }
    return now == Replies.ON;
  }

  Executor loop() {
    return channel.eventLoop();
  }

  /** No further command starts. The connection closes when it has sent the replies it owes. */
  void end() {
    ending = true;
  }

  /** Whether a command of the connection is waiting now. */
  boolean isBlocked() {
    Blockage now = blockage;
    return now != null && now.isParked();
  }

  boolean isEnding() {
    return ending;
  }

  /** Ends the session as if the client had hung up, but from any thread. */
  ChannelFuture drain() {
    end();
    channel.pipeline().fireUserEventTriggered(ChannelInputShutdownEvent.INSTANCE);
    return channel.closeFuture();
  }

  /** Closes the connection now. Any thread may call this. */
  void kill() {
    end();
    var unused = channel.close();
  }
}
