package io.redoubt.it.compat;

import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.it.compat.RandomCommands.Keys;
import io.redoubt.it.harness.Resp;
import io.redoubt.it.harness.RespClient;
import io.redoubt.server.command.Command;
import io.redoubt.server.command.Flag;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Compares what a script's writes do besides replying: the keyspace notifications that each causes,
 * and whether it spoils a WATCH. It needs one group, as only that orders the events of all keys.
 */
final class SideEffects {
  /** Written after each command, so that its events part those of the commands. */
  private static final String MARK = "mark";

  private static final Set<String> WRITES =
      Script.redisCommands().stream()
          .filter(row -> row.is(Flag.WRITE))
          .map(Command::name)
          .collect(Collectors.toUnmodifiableSet());

  private final List<String> writes = new ArrayList<>();
  private final Script script;

  SideEffects(Script source) {
    List<String> lines = new ArrayList<>();
    for (String line : source.lines()) {
      String name = Notation.words(line).get(0).toLowerCase(Locale.ROOT);
      if (WRITES.contains(name)) {
        writes.add(line);
        lines.addAll(observed(line));
      } else if (Set.of("hello", "config", "select", "dump").contains(name)) {
        lines.add(line);
      }
    }
    script = new Script("side effects of " + source, lines);
  }

  private static List<String> observed(String write) {
    String keys = String.join(" ", Keys.FREE.names);
    // Redis stores a key that SET gives a past deadline, and expires it at the next look.
    String look = "EXISTS " + keys;
    // Redis lets a WATCH miss that a BITFIELD whose writes all failed has grown the string.
    boolean mayFail = write.toUpperCase(Locale.ROOT).contains(" FAIL ");
    String watch = mayFail ? "UNWATCH" : "WATCH " + keys;
    return List.of(watch, write, look, "MULTI", "EXEC", "SET " + MARK + " 1");
  }

  void assertAlike(Supplier<RespClient> redis, Supplier<RespClient> redoubt) {
    try (RespClient expected = subscribe(redis);
        RespClient actual = subscribe(redoubt)) {
      Probe.run(script, redis.get()).assertRepeatedBy(redoubt.get());
      for (int i = 0; i < writes.size(); i++) {
        assertThat(eventsUpToMark(actual))
            .as("%s: write %d, %s", script, i, writes.get(i))
            .isEqualTo(eventsUpToMark(expected));
      }
    } finally {
      publish("", redoubt);
    }
  }

  private static RespClient subscribe(Supplier<RespClient> server) {
    publish("KEAn", server);
    RespClient subscriber = server.get();
    assertThat(subscriber.call("PSUBSCRIBE", "__key*").asList()).hasSize(3);
    return subscriber;
  }

  private static void publish(String events, Supplier<RespClient> server) {
    try (RespClient client = server.get()) {
      assertThat(client.call("CONFIG", "SET", "notify-keyspace-events", events)).isEqualTo(Resp.OK);
    }
  }

  private static List<String> eventsUpToMark(RespClient subscriber) {
    List<String> events = new ArrayList<>();
    String event;
    do {
      List<Resp> message = subscriber.read().asList();
      event = message.get(2).asText() + " " + message.get(3).asText();
      events.add(event);
    } while (!event.endsWith(":set " + MARK));
    return events;
  }
}
