package io.redoubt.it.clients;

import static io.redoubt.it.clients.ClientsIT.PASSWORD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.redoubt.it.harness.ClusterNode;
import io.redoubt.it.harness.RedisServer;
import io.redoubt.it.harness.RespClient;
import java.io.EOFException;
import java.io.UncheckedIOException;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The same bytes go to a node and to Redis 7.2, and the same replies must come back. */
abstract class SameAsRedisCases {
  private static final String LOG_IN = "AUTH " + PASSWORD + "\r\n";

  private static RedisServer redis;

  private final ClusterNode node;

  SameAsRedisCases(ClusterNode node) {
    this.node = node;
  }

  @BeforeAll
  static void startRedis() {
    redis = RedisServer.reference("--requirepass", PASSWORD).orElse(null);
  }

  @BeforeEach
  void needRedis() {
    assumeTrue(redis != null, RedisServer.MISSING);
  }

  @AfterAll
  static void stopRedis() {
    if (redis != null) {
      redis.close();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "PING; GET; NOPE a b; CLIENT ID; HELLO; HELLO 3; HELLO 4; RESET",
        // Redis leaves out WRONGPASS behind an unsent reply, so a failing login comes first.
        "AUTH no; AUTH a b c; AUTH; PING",
        "AUTH nobody open-sesame; PING; AUTH default open-sesame; PING; RESET; PING",
        "HELLO 3 AUTH default no; HELLO 3 SETNAME a AUTH default open-sesame; CLIENT GETNAME",
        "*11\r\n",
        "*2\r\n$4\r\nAUTH\r\n$16385\r\n"
      })
  void beforeAuthentication(String script) {
    compare(script.replace("; ", "\r\n") + "\r\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "PING; PING a; PING a b; ECHO; ECHO ''; TIME now; LASTSAVE x; SAVE x; BGSAVE x",
        "HELLO; HELLO 3; GET nothing; HELLO; HELLO 2; GET nothing; HELLO 1; HELLO x",
        "HELLO 3 x; HELLO 3 AUTH default; HELLO 3 SETNAME; HELLO 3 SETNAME 'a b'; GET nothing",
        "SELECT 15; SET k v; SELECT 14; GET k; SELECT 16; SELECT -1; SELECT x; SELECT 9999999999",
        "CLIENT; CLIENT nope; CLIENT ID x; CLIENT GETNAME; CLIENT SETNAME a; CLIENT GETNAME",
        "CLIENT SETNAME a; CLIENT SETNAME 'a b'; CLIENT SETNAME ''; CLIENT GETNAME",
        "CLIENT SETNAME a; HELLO 3; RESET; AUTH open-sesame; CLIENT GETNAME",
        "CLIENT SETINFO lib-ver 1; CLIENT SETINFO LIB-name 'a b'; CLIENT SETINFO a b",
        "CLIENT NO-EVICT on; CLIENT NO-EVICT x; CLIENT NO-TOUCH OFF; CLIENT NO-TOUCH x",
        "CLIENT REPLY x; CLIENT REPLY SKIP; ECHO 1; ECHO 2; CLIENT REPLY SKIP; NOPE; ECHO 3",
        "CLIENT REPLY SKIP; CLIENT REPLY SKIP; ECHO 1; ECHO 2; CLIENT REPLY SKIP; CLIENT REPLY ON",
        "CLIENT REPLY OFF; SET muted 1; CLIENT REPLY SKIP; NOPE; CLIENT REPLY ON; GET muted",
        "CLIENT REPLY OFF; RESET; PING",
        "CLIENT LIST x; CLIENT LIST TYPE x; CLIENT LIST TYPE pubsub; CLIENT LIST ID x",
        "CLIENT KILL x; CLIENT KILL ID 0; CLIENT KILL ID 999999; CLIENT KILL a b; CLIENT KILL a b c",
        "CLIENT KILL USER x; CLIENT KILL TYPE x; CLIENT KILL SKIPME x; CLIENT KILL TYPE master",
        "COMMAND nope; COMMAND INFO nope; COMMAND DOCS nope; COMMAND LIST x; COMMAND COUNT x",
        "COMMAND INFO get echo select hello client|id command|count; HELLO 3; COMMAND INFO GET",
        "COMMAND LIST FILTERBY PATTERN GETRA*; COMMAND LIST FILTERBY MODULE x; COMMAND LIST FILTERBY x y",
        "COMMAND GETKEYS MSET a 1 b 2; COMMAND GETKEYS BITOP OR a b; COMMAND GETKEYS OBJECT ENCODING a",
        "COMMAND GETKEYS GET; COMMAND GETKEYS PING; COMMAND GETKEYS x y; COMMAND GETKEYSANDFLAGS GET a",
        "CONFIG; CONFIG nope; CONFIG GET; CONFIG GET nope; CONFIG GET DATABASES databas*",
        "HELLO 3; CONFIG GET timeou?; INFO nope; INFO cluster; CONFIG RESETSTAT",
        "CONFIG SET nope 1; CONFIG SET databases 1; CONFIG SET a b c; CONFIG SET maxmemory x",
        "CONFIG SET maxmemory 1gb MAXMEMORY 2gb",
        "CONFIG SET proto-max-bulk-len 1mb; CONFIG GET proto-max-bulk-len; CONFIG SET proto-max-bulk-len 512mb",
        "QUIT now; PING"
      })
  void commands(String script) {
    compare(LOG_IN + script.replace("; ", "\r\n") + "\r\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\r\n\n*0\r\n*-1\r\n",
        "*x\r\n",
        "*01\r\n",
        "*\r\n",
        "*3000000000\r\n",
        "*1\r\n\r\n",
        "*1\r\n:1\r\n",
        "*1\r\n\u00ff\r\n",
        "*1\r\n$-1\r\n",
        "*1\r\n$+4\r\n",
        "*1\r\n$536870913\r\n",
        "*1\r\n$4\r\nPINGxx",
        "*1\r\n$0\r\n\r\n",
        "*2\r\n$4\r\na\r\nb\r\n$3\r\n\u00ff\0c\r\n",
        "ECHO \"unclosed\r\n"
      })
  void framing(String wire) {
    compare(LOG_IN + wire);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SUBSCRIBE a b a; PSUBSCRIBE a* ''; SSUBSCRIBE a; UNSUBSCRIBE b c; UNSUBSCRIBE; SUNSUBSCRIBE",
        "UNSUBSCRIBE; PUNSUBSCRIBE; SUNSUBSCRIBE; UNSUBSCRIBE a; SUBSCRIBE; PUBLISH a; SPUBLISH a",
        "SSUBSCRIBE a; PING; PING x; PING x y; GET none; CLIENT GETNAME; NOPE; SUNSUBSCRIBE a; PING",
        "PSUBSCRIBE a; RESET; AUTH open-sesame; PING; PUBSUB NUMPAT; PUBLISH a 1",
        "SUBSCRIBE a; PSUBSCRIBE [a]; PUBLISH a 1; PING; SPUBLISH a 2; UNSUBSCRIBE; PUBLISH a 3",
        "SSUBSCRIBE a; SPUBLISH a 1; PUBSUB SHARDCHANNELS a; PUBSUB SHARDNUMSUB a b; PUBLISH a 2",
        "SUBSCRIBE ab; PUBSUB CHANNELS a?; PUBSUB CHANNELS ''; PUBSUB NUMSUB ab b ab; PUBSUB NUMSUB",
        "PUBSUB; PUBSUB nope; PUBSUB channels a b; PUBSUB NUMPAT a",
        "CLIENT REPLY OFF; SUBSCRIBE a; PUBLISH a 1; UNSUBSCRIBE; CLIENT REPLY ON",
        "SUBSCRIBE a; MULTI; PING; PUBLISH a 1; EXEC; MULTI; SUBSCRIBE b; UNSUBSCRIBE a; EXEC",
        "COMMAND INFO publish subscribe punsubscribe pubsub|numpat"
      })
  void publishAndSubscribe(String script) {
    for (int protocol = 2; protocol <= 3; protocol++) {
      commands("HELLO " + protocol + "; " + script);
    }
  }

  @Test
  void randomInlineQuoting() {
    List<String> pieces =
        List.of(
            " ", "\t", "\u000b", "\r", "\"", "\"", "'", "\\", "\\", "x", "4", "f", "n", "\u00e9");
    Random random = new Random(1);
    for (int i = 0; i < 500; i++) {
      StringBuilder line = new StringBuilder("NOPE ");
      random.ints(random.nextInt(9), 0, pieces.size()).mapToObj(pieces::get).forEach(line::append);
      compare(line + "\r\n");
    }
  }

  @Test
  void clientInfoHasTheSameFields() {
    List<String> names =
        Stream.of(node.connect(), redis.connect())
            .map(client -> exchange(client, LOG_IN + "CLIENT INFO\r\n").get(1))
            .map(line -> line.replaceAll("=\\S*", ""))
            .toList();
    assertThat(names.get(0)).contains("lib-name").isEqualTo(names.get(1));
  }

  private void compare(String wire) {
    assertThat(exchange(node.connect(), wire)).as(wire).isEqualTo(exchange(redis.connect(), wire));
  }

  /** The replies until the connection closes, less what HELLO says of the one server. */
  private static List<String> exchange(RespClient client, String wire) {
    List<String> replies = new ArrayList<>();
    try (client) {
      client.sendRaw(wire + "QUIT\r\n");
      while (true) {
        replies.add(client.read().toString().replaceAll("\\$7\\.2\\.\\d+|(?<=\\$id, ):\\d+", "?"));
      }
    } catch (UncheckedIOException end) {
      assertThat(end.getCause()).isInstanceOfAny(EOFException.class, SocketException.class);
      return replies;
    }
  }
}
