package io.redoubt.it.compat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import com.google.common.util.concurrent.Uninterruptibles;
import io.redoubt.it.harness.Resp;
import io.redoubt.it.harness.RespClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/**
 * Runs a script on one server, pipelined, and gives each reply as text. What must differ between
 * two correct servers is taken out here, and nowhere else.
 *
 * <p>In a script, {@code @dump} stands for the last payload of DUMP, and {@code PAUSE} lets short
 * lifetimes run out.
 */
final class Probe {
  /** Lifetimes in scripts are multiples of this, which is far more than a script takes to run. */
  static final long LIFETIME_STEP_SECONDS = 10_000;

  private static final long TEN_YEARS_SECONDS = Duration.ofDays(3650).toSeconds();
  private static final Duration PAUSE = Duration.ofMillis(100);
  private static final int MAX_PAGES = 1000;
  private static final int MAX_SHOWN = 200;

  /** What is sent after one of these depends on its reply, so it ends a pipeline. */
  private static final Set<String> INTERACTIVE = Set.of("DUMP", "PAUSE", "RANDOMKEY", "SCAN");

  private final RespClient client;
  private String payload = "none yet";

  private Probe(RespClient client) {
    this.client = client;
  }

  /** Empties the server first, and closes the connection at the end. */
  static Transcript run(Script script, RespClient client) {
    try (client) {
      assertThat(client.call("FLUSHALL")).isEqualTo(Resp.OK);
      return new Transcript(script, new Probe(client).replies(script.lines()));
    }
  }

  private List<String> replies(List<String> lines) {
    List<String> replies = new ArrayList<>();
    List<List<String>> batch = new ArrayList<>();
    for (String line : lines) {
      List<String> args =
          Notation.arguments(line).stream().map(w -> w.equals("@dump") ? payload : w).toList();
      batch.add(line.equals("PAUSE") ? List.of("ECHO", line) : args);
      if (INTERACTIVE.contains(word(args, 0)) || replies.size() + batch.size() == lines.size()) {
        List<Resp> answers = client.pipeline(batch);
        for (int i = 0; i < batch.size(); i++) {
          replies.add(shorten(normalise(batch.get(i), answers.get(i))));
        }
        batch.clear();
      }
      if (line.equals("PAUSE")) {
        Uninterruptibles.sleepUninterruptibly(PAUSE);
      }
    }
    return replies;
  }

  private String normalise(List<String> args, Resp reply) {
    String name = word(args, 0).equals("OBJECT") ? "OBJECT " + word(args, 1) : word(args, 0);
    if (name.equals("OBJECT IDLETIME")
        && (reply.type() == ':' || reply.toString().contains("Idle"))) {
      return "the key exists";
    }
    if (reply.isError() || reply.isNil()) {
      return reply.toString();
    }
    return reply.type()
        + switch (name) {
          case "HELLO", "OBJECT HELP", "OBJECT REFCOUNT" -> "...";
          case "COMMAND" -> describeRow(reply.asList().get(0).asList());
          case "DUMP" -> keep(reply);
          case "KEYS" -> sorted(reply);
          case "RANDOMKEY" -> "exists" + client.call("EXISTS", reply.asText());
          case "SCAN" -> args.get(1).equals("0") ? scanToEnd(args, reply) : "a page";
          case "TTL" -> deadline(reply.asLong(), 1, true);
          case "PTTL" -> deadline(reply.asLong(), 1000, true);
          case "EXPIRETIME" -> deadline(reply.asLong(), 1, false);
          case "PEXPIRETIME" -> deadline(reply.asLong(), 1000, false);
          default -> reply.toString().substring(1);
        };
  }

  /** From COMMAND INFO: the name, the arity, the flags and where the keys are. */
  private static String describeRow(List<Resp> row) {
    return row.subList(0, 2) + sorted(row.get(2)) + row.subList(3, 6);
  }

  private static String sorted(Resp aggregate) {
    return aggregate.asList().stream().map(Resp::toString).sorted().toList().toString();
  }

  private String keep(Resp dump) {
    payload = dump.asText();
    return "a payload";
  }

  private String scanToEnd(List<String> first, Resp firstPage) {
    Set<String> keys = new TreeSet<>();
    List<String> args = new ArrayList<>(first);
    List<Resp> page = firstPage.asList();
    for (int pages = 0; pages < MAX_PAGES; pages++) {
      page.get(1).asList().forEach(key -> keys.add(key.toString()));
      if (page.get(0).equals(Resp.bulk("0"))) {
        return keys.toString();
      }
      args.set(1, page.get(0).asText());
      page = client.call(args).asList();
    }
    throw new AssertionError(first + " never ends");
  }

  /** A near deadline was given as a lifetime, and a far one as a date. Each is shown that way. */
  private static String deadline(long amount, long unitsPerSecond, boolean fromNow) {
    long now = System.currentTimeMillis() / 1000;
    long lifetime = amount / unitsPerSecond - (fromNow ? 0 : now);
    if (amount < 0 || (lifetime > TEN_YEARS_SECONDS && !fromNow)) {
      return Long.toString(amount);
    }
    return lifetime > TEN_YEARS_SECONDS
        ? "until about " + roughly(now + lifetime)
        : "for about " + roughly(lifetime);
  }

  private static long roughly(long seconds) {
    long grain = LIFETIME_STEP_SECONDS / 10;
    return (seconds + grain / 2) / grain * grain;
  }

  private static String shorten(String text) {
    if (text.length() <= MAX_SHOWN) {
      return text;
    }
    String digest = Hashing.farmHashFingerprint64().hashString(text, UTF_8).toString();
    return text.substring(0, 40) + "... fingerprint " + digest;
  }

  private static String word(List<String> args, int index) {
    return index < args.size() ? args.get(index).toUpperCase(Locale.ROOT) : "";
  }
}
