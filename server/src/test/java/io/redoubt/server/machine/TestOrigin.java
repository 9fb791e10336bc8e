package io.redoubt.server.machine;

import io.redoubt.proto.origin.Answer;
import io.redoubt.proto.origin.Request;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import java.util.List;
import java.util.stream.Collectors;

/** One session with a {@link TestLog}, used a command at a time. Replies come as short text. */
public final class TestOrigin {
  public final long session;
  private final TestLog log;
  private long number;
  private long heard;

  public TestOrigin(TestLog log) {
    this.log = log;
    this.session = log.open();
  }

  public String call(String command) {
    Answer answer = send(TestLog.pack("1 " + command), List.of());
    return show(((Answer.Replies) answer).replies().get(0));
  }

  public void cancel(long ticket) {
    send(Bytes.EMPTY, List.of(ticket));
  }

  /** The new letters: tickets and replies in turn. */
  public String letters() {
    List<Reply> letters = log.machine.lettersTo(session, heard);
    heard += letters.size() / 2;
    return show(Reply.array(letters));
  }

  private Answer send(Bytes commands, List<Long> cancels) {
    Request.News news = new Request.News(heard, cancels);
    return log.apply(new Request.Write(session, ++number, number - 1, commands, false, news));
  }

  private static String show(Reply reply) {
    if (reply instanceof Reply.Aggregate aggregate) {
      return aggregate.items().stream()
          .map(TestOrigin::show)
          .collect(Collectors.joining(" ", "[", "]"));
    } else if (reply instanceof Reply.Parked parked) {
      return "parked " + parked.ticket();
    } else if (reply instanceof Reply.Int number) {
      return String.valueOf(number.value());
    } else if (reply instanceof Reply.Bulk bulk) {
      return bulk.bytes().toString();
    } else if (reply instanceof Reply.Real real) {
      return real.text().toString();
    } else if (reply instanceof Reply.Status status) {
      return status.text();
    } else if (reply instanceof Reply.Refusal refusal) {
      return refusal.text();
    }
    return reply instanceof Reply.Nil ? "nil" : reply.toString();
  }
}
