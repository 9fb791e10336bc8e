package io.redoubt.it.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.it.harness.Resp;
import io.redoubt.it.harness.RespClient;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Every type, in small and large encodings, and a way to compare two servers key for key. */
final class SampleData {
  private static final int LARGE = 6000;

  private SampleData() {}

  static void writeTo(RespClient server) {
    List<List<String>> commands = new ArrayList<>();
    Stream.of(
            "SET text hello",
            "SET number -42",
            "SET \u00ff\0\r\nbinary \0\u0080\u00fe",
            "SET mortal x EX 5000",
            "SETRANGE sparse 700000 tail",
            "SETBIT zeros 900001 0",
            "RPUSH list a b a",
            "HSET hash f 1 g two",
            "SADD set x y",
            "SADD integers 3 1 2",
            "ZADD scores -inf low 0.1 tenth 1e300 huge 7 seven inf high",
            "EXPIRE hash 6000")
        .forEach(line -> commands.add(List.of(line.split(" ", -1))));
    commands.add(List.of("SET", "", ""));
    commands.add(List.of("SET", "big", "0123456789abcdefg".repeat(150_000), "EX", "7000"));
    commands.add(large("RPUSH", "big-list", i -> Stream.of("element" + i % 100)));
    commands.add(List.of("LPUSH", "big-list", "x".repeat(1_200_000)));
    commands.add(List.of("EXPIRE", "big-list", "8000"));
    for (int i = 0; i < 8; i++) {
      String bulky = String.valueOf(i).repeat(100_000);
      commands.add(List.of("RPUSH", "bulky-list", bulky));
      commands.add(List.of("HSET", "bulky-hash", "field" + i, bulky));
    }
    commands.add(large("HSET", "big-hash", i -> Stream.of("field" + i, "value" + i)));
    commands.add(large("SADD", "big-set", i -> Stream.of("member" + i)));
    commands.add(large("ZADD", "big-scores", i -> Stream.of(String.valueOf(i / 4.0), "m" + i)));
    commands.add(List.of("SELECT", "15"));
    IntStream.range(0, 700).forEach(i -> commands.add(List.of("SET", "{far}" + i, "away" + i)));
    commands.add(List.of("SELECT", "0"));
    assertThat(server.pipeline(commands)).noneMatch(Resp::isError);
  }

  private static List<String> large(String command, String key, IntFunction<Stream<String>> parts) {
    return Stream.concat(
            Stream.of(command, key), IntStream.range(0, LARGE).mapToObj(parts).flatMap(it -> it))
        .toList();
  }

  /** For each key of each database: its type, its deadline and a digest of its content. */
  static Map<String, String> contentOf(RespClient server) {
    Map<String, String> content = new TreeMap<>();
    for (int database = 15; database >= 0; database--) {
      server.call("SELECT", String.valueOf(database));
      List<String> keys = server.call("KEYS", "*").asList().stream().map(Resp::asText).toList();
      List<Resp> types = server.pipeline(keys.stream().map(key -> List.of("TYPE", key)).toList());
      List<List<String>> reads = new ArrayList<>();
      for (int i = 0; i < keys.size(); i++) {
        reads.add(List.of("PEXPIRETIME", keys.get(i)));
        reads.add(read(types.get(i).asText(), keys.get(i)));
      }
      Iterator<Resp> replies = server.pipeline(reads).iterator();
      for (int i = 0; i < keys.size(); i++) {
        String type = types.get(i).asText();
        content.put(
            database + " " + keys.get(i),
            type + " " + replies.next().asLong() + " " + digest(type, replies.next()));
      }
    }
    return content;
  }

  private static List<String> read(String type, String key) {
    return switch (type) {
      case "string" -> List.of("GET", key);
      case "list" -> List.of("LRANGE", key, "0", "-1");
      case "hash" -> List.of("HGETALL", key);
      case "set" -> List.of("SMEMBERS", key);
      default -> List.of("ZRANGE", key, "0", "-1", "WITHSCORES");
    };
  }

  private static int digest(String type, Resp value) {
    if (type.equals("string")) {
      return value.asText().hashCode();
    }
    List<String> parts = value.asList().stream().map(Resp::asText).toList();
    return switch (type) {
      case "set" -> parts.stream().sorted().toList().hashCode();
      case "hash" ->
          IntStream.range(0, parts.size() / 2)
              .mapToObj(i -> parts.get(2 * i) + "=" + parts.get(2 * i + 1))
              .sorted()
              .toList()
              .hashCode();
      default -> parts.hashCode();
    };
  }
}
