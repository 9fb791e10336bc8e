package io.redoubt.server.command.zset;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.Limits;
import io.redoubt.server.command.TestGroups;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SortedSetCommandsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ZADD z GT CH 0 a 5 b 1 e                          | 2
      ZADD z XX INCR 1 e                                | nil
      ZINCRBY z 0.123123123 e                           | 0.123123123
      ZREVRANK z a WITHSCORE                            | 3 1
      ZRANGE z 0 -5                                     | ''
      ZRANGE z +inf (1 BYSCORE REV LIMIT 1 5 WITHSCORES | c 3 b 2
      ZRANGEBYLEX z (a [c                               | b c
      ZREMRANGEBYSCORE z (1 3                           | 2
      ZMPOP 2 none z MAX COUNT 2                        | z d 4 c 3
      ZUNION 2 z s WEIGHTS 1 10 WITHSCORES              | b 2 c 3 d 4 x 10 a 11
      ZINTER 2 z s AGGREGATE MAX WITHSCORES             | a 1
      ZDIFFSTORE z 2 z s                                | 3
      ZINTERCARD 2 z z LIMIT 3                          | 3
      """)
  void answers(String command, String expected) {
    TestGroups groups = new TestGroups(1);
    groups.call("ZADD z 1 a 2 b 3 c 4 d");
    groups.call("SADD s a x");
    assertThat(text(groups.call(command))).isEqualTo(expected);
  }

  @Test
  void whatDoesNotFitIsRefusedAndChangesNothing() {
    TestGroups groups =
        new TestGroups(1, new Limits(0, 100_000, 150_000, TestGroups.MAX_STRING_BYTES));
    for (int i = 0; i < 1000; i++) {
      groups.call("ZADD z " + i + " member" + i);
    }
    assertThat(text(groups.call("ZPOPMIN z 1000"))).startsWith("OOM");
    assertThat(text(groups.call("ZRANDMEMBER z -1000000000000"))).startsWith("OOM");
    assertThat(text(groups.call("ZRANGESTORE copy z 0 -1"))).startsWith("OOM");
    assertThat(text(groups.call("ZUNIONSTORE copy 1 z"))).startsWith("OOM");
    assertThat(groups.call("ZCARD z")).isEqualTo(Reply.of(1000));
    assertThat(groups.call("EXISTS copy")).isEqualTo(Reply.ZERO);
  }

  private static String text(Reply reply) {
    if (reply instanceof Reply.Aggregate aggregate) {
      return aggregate.items().stream().map(SortedSetCommandsTest::text).collect(joining(" "));
    } else if (reply instanceof Reply.Int number) {
      return Long.toString(number.value());
    } else if (reply instanceof Reply.Real real) {
      return real.text().toString();
    } else if (reply instanceof Reply.Refusal refusal) {
      return refusal.text();
    }
    return reply instanceof Reply.Nil ? "nil" : TestGroups.bytes(reply).toString();
  }
}
