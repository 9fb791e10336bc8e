package io.redoubt.it.compat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import com.google.common.util.concurrent.Uninterruptibles;
import io.redoubt.it.harness.Resp;
import io.redoubt.it.harness.RespClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Runs a script on one server, pipelined, and gives each reply as {@link Normaliser} shows it.
 *
 * <p>In a script, {@code @dump} stands for the last payload of DUMP, and {@code PAUSE} lets short
 * lifetimes run out.
 */
final class Probe {
  private static final Duration PAUSE = Duration.ofMillis(100);
  private static final int MAX_SHOWN = 200;

  /** What is sent after one of these depends on its reply, so it ends a pipeline. */
  static final Set<String> INTERACTIVE =
      Set.of(
          "CONFIG",
          "DUMP",
          "PAUSE",
          "RANDOMKEY",
          "SCAN",
          "HSCAN",
          "SSCAN",
          "ZSCAN",
          "SPOP",
          "SORT",
          "SORT_RO");

  private final RespClient client;
  private final Normaliser normaliser;

  /** A command, and the reads that go before it. */
  private record Step(List<List<String>> looks, List<String> args) {}

  private Probe(RespClient client) {
    this.client = client;
    this.normaliser = new Normaliser(client);
  }

  /** Empties the server first. At the end, puts its limits back and closes the connection. */
  static Transcript run(Script script, RespClient client) {
    try (client) {
      assertThat(client.call("FLUSHALL")).isEqualTo(Resp.OK);
      List<String> reset = new ArrayList<>(List.of("CONFIG", "SET"));
      client
          .call("CONFIG", "GET", "*-max-listpack-*", "set-max-intset-entries")
          .asList()
          .forEach(word -> reset.add(word.asText()));
      try {
        return new Transcript(script, new Probe(client).replies(script.lines()));
      } finally {
        assertThat(client.call(reset)).isEqualTo(Resp.OK);
      }
    }
  }

  private List<String> replies(List<String> lines) {
    List<String> replies = new ArrayList<>();
    List<Step> batch = new ArrayList<>();
    boolean inBlock = false;
    for (String line : lines) {
      List<String> args =
          Notation.arguments(line).stream()
              .map(w -> w.equals("@dump") ? normaliser.payload() : w)
              .toList();
      batch.add(
          new Step(
              inBlock ? List.of() : Normaliser.looksBefore(args),
              line.equals("PAUSE") ? List.of("ECHO", line) : args));
      inBlock = Nesting.isOpenAfter(args, inBlock);
      if (INTERACTIVE.contains(Normaliser.word(args, 0))
          || replies.size() + batch.size() == lines.size()) {
        replies.addAll(send(batch));
        batch.clear();
      }
      if (line.equals("PAUSE")) {
        Uninterruptibles.sleepUninterruptibly(PAUSE);
      }
    }
    return replies;
  }

  private List<String> send(List<Step> batch) {
    Iterator<Resp> answers =
        client
            .pipeline(
                batch.stream()
                    .flatMap(step -> Stream.concat(step.looks().stream(), Stream.of(step.args())))
                    .toList())
            .iterator();
    List<String> replies = new ArrayList<>();
    for (Step step : batch) {
      Resp before = Resp.NIL;
      for (int looks = step.looks().size(); looks > 0; looks--) {
        before = answers.next();
      }
      replies.add(shorten(normaliser.normalise(step.args(), before, answers.next())));
    }
    return replies;
  }

  private static String shorten(String text) {
    if (text.length() <= MAX_SHOWN) {
      return text;
    }
    String digest = Hashing.farmHashFingerprint64().hashString(text, UTF_8).toString();
    return text.substring(0, 40) + "... fingerprint " + digest;
  }
}
