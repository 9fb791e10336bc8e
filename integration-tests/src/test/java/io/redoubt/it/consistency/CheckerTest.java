package io.redoubt.it.consistency;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.redoubt.it.consistency.Command.Kind;
import io.redoubt.it.harness.Resp;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * An operation reads {@code LANE START END COMMAND REPLY}, with times in milliseconds and a letter
 * for each token. {@code x+a} appends to list x and {@code x?} reads it; {@code m=a} sets the
 * mortal key m. A dot is nil.
 *
 * <p>{@code t} is a pair, whose replies have two parts with a slash between them. {@code t!}
 * watches it, and {@code t=a} commits a token. {@code u>a} pushes to the queue u, {@code u<} pops,
 * {@code u~} moves, and {@code u?} reads the queue and its twin.
 */
class CheckerTest {
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          in sequence              | p 0 1 x? .; p 2 3 x+a 1; q 4 5 x+b 2; q 8 9 x? ab
          overlapping writes       | p 0 3 x+a 2; q 1 2 x+b 1; q 8 9 x? ba
          reads during a write     | p 0 7 x+a 1; q 1 2 x? .; q 3 4 x? a; q 8 9 x? a
          equal reads in a lane    | p 0 1 x? .; p 0 1 x? .
          refused, and not applied | p 0 1 x+a -CLUSTERDOWN; p 2 3 x+b -TRYAGAIN; p 8 9 x? .
          unknown, and not applied | p 0 1 x+a -UNCERTAIN; q 8 9 x? .
          unknown, and late        | p 0 1 x+a -UNCERTAIN; p 2 3 x+b 1; q 4 5 x? b; q 8 9 x? ba
          a life and a death       | p 0 1 m? .; p 2 3 m=a +OK; p 4 5 m? a; p 300 301 m? .
          a late birth             | p 0 1 m=a -UNCERTAIN; q 300 301 m? .; q 302 303 m? a
          a conflict               | p 0 1 t! .; q 2 3 t+b 1/1; p 4 5 t=a .; p 8 9 t? b/b
          a commit                 | q 0 1 t+b 1/1; p 2 3 t! b; p 4 5 t=a +OK/+OK; p 8 9 t? ba/ba
          popped, moved and left   | p 0 1 u>a 1; p 0 1 u>b 2; p 0 1 u>c 3; q 2 3 u< u/a; q 4 5 u~ b; q 8 9 u? c/b
          a pop that timed out     | q 0 1 u< .; p 2 3 u>a 1; q 8 9 u? a/
          an unknown pop took one  | p 0 1 u>a 1; q 2 3 u< -UNCERTAIN; q 8 9 u? /
          an unknown move took one | p 0 1 u>a 1; q 2 3 u~ -UNCERTAIN; q 8 9 u? /a
          unknown pushes           | p 0 1 u>a -UNCERTAIN; p 2 3 u>b -UNCERTAIN; q 8 9 u? b/
          """)
  void acceptsCorrectHistories(String scenario, String history) {
    assertThat(Checker.check(parse(history))).as(scenario).isEmpty();
  }

  @ParameterizedTest(name = "{0}: {1}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          UNEXPECTED_ERROR | p 0 1 x+a -ERR; p 8 9 x? .
          CROSSED_REPLY    | p 0 1 x+a 1; p 2 3 x? 1; p 8 9 x? a
          CROSSED_REPLY    | p 0 1 x+a 1; p 2 3 y? a; p 6 7 y? .; p 8 9 x? a
          LOST_WRITE       | p 0 1 x+a 1; p 2 3 x+b 1; p 8 9 x? b
          LOST_WRITE       | p 0 1 x+a -UNCERTAIN; q 2 3 x? a; q 8 9 x? .
          LOST_WRITE       | p 0 1 m=a +OK; p 2 3 m? .
          DOUBLED_WRITE    | p 0 1 x+a 2; p 8 9 x? aa
          DISHONEST_ERROR  | p 0 1 x+a -CLUSTERDOWN; p 8 9 x? a
          DISHONEST_ERROR  | p 0 1 m=a -TRYAGAIN; p 2 3 m? a
          WRONG_LENGTH     | p 0 1 x+a 2; q 0 1 x+b 1; p 8 9 x? ab
          DIVERGENT_READ   | p 0 3 x+a 1; q 0 3 x+b 2; r 1 2 x? b; p 8 9 x? ab
          STALE_READ       | p 0 1 x+a 1; q 2 3 x? .; q 8 9 x? a
          STALE_READ       | p 0 7 x+a 1; q 1 2 x? a; r 3 4 x? .; q 8 9 x? a
          REAL_TIME_ORDER  | p 0 1 x+a 2; q 2 3 x+b 1; q 8 9 x? ba
          REAL_TIME_ORDER  | p 0 1 x? a; q 2 3 x+a 1; q 8 9 x? a
          LANE_ORDER       | p 0 1 x+a 2; p 0 1 x+b 1; q 8 9 x? ba
          LANE_ORDER       | p 0 1 x+a 1; p 0 1 x? .; q 8 9 x? a
          LANE_ORDER       | p 0 5 x+a 1; p 0 5 y+b 1; q 1 2 y? b; r 3 4 x? .; s 8 9 x? a; s 8 9 y? b
          RESURRECTION     | p 0 1 m=a +OK; q 300 301 m? .; r 302 303 m? a
          RESURRECTION     | p 0 1 m=a -UNCERTAIN; q 2 3 m? a; q 300 301 m? .; r 302 303 m? a
          LOST_WRITE       | p 0 1 t! .; q 2 3 t+b 1/1; p 4 5 t=a +OK/+OK; p 8 9 t? a/a
          LOST_WRITE       | p 0 1 t! .; q 0 1 t! .; p 2 3 t=a +OK/+OK; q 2 3 t=b +OK/+OK; p 8 9 t? b/b
          DISHONEST_ERROR  | p 0 1 t! .; p 2 3 t=a .; p 8 9 t? a/a
          STALE_READ       | p 0 1 t+a 1/1; q 2 3 t! .; q 8 9 t? a/a
          WRONG_LENGTH     | p 0 1 t+a 2/2; p 8 9 t? a/a
          TORN_BLOCK       | p 0 3 t+a 1/1; q 1 2 t? a/.; q 8 9 t? a/a
          TORN_BLOCK       | p 0 3 t+a 1/2; q 0 3 t+b 2/1; q 8 9 t? ab/ba
          CROSSED_REPLY    | p 0 1 t+a 1; p 8 9 t? a/a
          CROSSED_REPLY    | q 0 1 u< u/a; q 8 9 u? /
          CROSSED_REPLY    | q 0 1 u< 1; q 8 9 u? /
          LOST_ELEMENT     | p 0 1 u>a 1; q 2 3 u< .; q 8 9 u? /
          LOST_ELEMENT     | p 0 1 u>a 1; q 2 3 u< -CLUSTERDOWN; q 8 9 u? /
          LOST_ELEMENT     | p 0 1 u>a 1; p 0 1 u>b 2; q 2 3 u< -UNCERTAIN; q 8 9 u? /
          LOST_ELEMENT     | p 0 1 u>a 1; q 2 3 u~ -UNCERTAIN; q 8 9 u? /
          LOST_ELEMENT     | p 0 1 u>a 1; q 2 3 u~ a; q 8 9 u? /
          DELIVERED_TWICE  | p 0 1 u>a 1; q 2 3 u< u/a; r 2 3 u< u/a; q 8 9 u? /
          DELIVERED_TWICE  | p 0 1 u>a 1; q 2 3 u< u/a; r 2 3 u~ a; q 8 9 u? /a
          DELIVERED_TWICE  | p 0 1 u>a 1; q 2 3 u~ a; r 2 3 u~ a; q 8 9 u? /a
          DELIVERED_TWICE  | p 0 1 u>a 1; q 2 3 u~ a; q 8 9 u? /aa
          DELIVERED_TWICE  | p 0 1 u>a 1; q 2 3 u< u/a; q 8 9 u? a/
          DISHONEST_ERROR  | p 0 1 u>a -CLUSTERDOWN; q 2 3 u< u/a; q 8 9 u? /
          DISHONEST_ERROR  | p 0 1 u>a 1; q 2 3 u~ .; q 8 9 u? /a
          """)
  void findsTheAnomalyAndNoOther(Anomaly.Kind expected, String history) {
    assertThat(Checker.check(parse(history))).extracting(Anomaly::kind).containsOnly(expected);
  }

  private static List<Operation> parse(String history) {
    return Splitter.on("; ")
        .splitToStream(history)
        .map(Splitter.on(' ')::splitToList)
        .map(
            words ->
                new Operation(
                    words.get(0),
                    command(words.get(3)),
                    TimeUnit.MILLISECONDS.toNanos(Long.parseLong(words.get(1))),
                    TimeUnit.MILLISECONDS.toNanos(Long.parseLong(words.get(2))),
                    words.get(3).equals("u?") ? queues(words.get(4)) : reply(words.get(4))))
        .toList();
  }

  private static Command command(String text) {
    String key = text.substring(0, 1);
    Kind kind =
        switch (text.substring(0, 2)) {
          case "x+", "y+" -> Kind.APPEND;
          case "x?", "y?" -> Kind.GET_LIST;
          case "m=" -> Kind.SET_MORTAL;
          case "m?" -> Kind.GET_MORTAL;
          case "t+" -> Kind.APPEND_PAIR;
          case "t!" -> Kind.WATCH;
          case "t=" -> Kind.COMMIT;
          case "t?" -> Kind.GET_PAIR;
          case "u>" -> Kind.PUSH;
          case "u<" -> Kind.POP;
          case "u~" -> Kind.MOVE;
          case "u?" -> Kind.READ_QUEUE;
          default -> throw new IllegalArgumentException(text);
        };
    return new Command(kind, key, tokens(text.substring(2)));
  }

  private static Resp queues(String text) {
    return parts(
        text,
        queue ->
            Resp.array(
                queue.chars().mapToObj(letter -> reply(Character.toString(letter))).toList()));
  }

  private static Resp parts(String text, Function<String, Resp> part) {
    return Resp.array(Splitter.on('/').splitToStream(text).map(part).toList());
  }

  private static Resp reply(String text) {
    if (text.contains("/")) {
      return parts(text, CheckerTest::reply);
    }
    return switch (text.charAt(0)) {
      case '.' -> Resp.NIL;
      case '+' -> Resp.OK;
      case '-' -> Resp.error(text.substring(1));
      case '1', '2', '3' -> Resp.integer(Long.parseLong(text) * Command.TOKEN_LENGTH);
      default -> Resp.bulk(tokens(text));
    };
  }

  private static String tokens(String letters) {
    return letters.replaceAll("[a-z]", "$0".repeat(Command.TOKEN_LENGTH));
  }
}
