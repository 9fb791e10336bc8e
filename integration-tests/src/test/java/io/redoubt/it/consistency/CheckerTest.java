package io.redoubt.it.consistency;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.redoubt.it.consistency.Command.Kind;
import io.redoubt.it.harness.Resp;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * An operation reads {@code LANE START END COMMAND REPLY}, with times in milliseconds and a letter
 * for each token. {@code x+a} appends to list x and {@code x?} reads it; {@code m=a} sets the
 * mortal key m. A dot is nil.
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
                    reply(words.get(4))))
        .toList();
  }

  private static Command command(String text) {
    String key = text.substring(0, 1);
    Kind kind =
        switch (text.charAt(1)) {
          case '+' -> Kind.APPEND;
          case '=' -> Kind.SET_MORTAL;
          default -> key.equals("m") ? Kind.GET_MORTAL : Kind.GET_LIST;
        };
    return new Command(kind, key, tokens(text.substring(2)));
  }

  private static Resp reply(String text) {
    return switch (text.charAt(0)) {
      case '.' -> Resp.NIL;
      case '+' -> Resp.OK;
      case '-' -> Resp.error(text.substring(1));
      case '1', '2' -> Resp.integer(Long.parseLong(text) * Command.TOKEN_LENGTH);
      default -> Resp.bulk(tokens(text));
    };
  }

  private static String tokens(String letters) {
    return letters.replaceAll("[a-z]", "$0".repeat(Command.TOKEN_LENGTH));
  }
}
