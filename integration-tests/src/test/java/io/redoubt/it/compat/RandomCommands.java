package io.redoubt.it.compat;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes scripts from {@code grammar.txt}. A seed gives the same script on any JDK and date. */
final class RandomCommands {
  /** Which keys one command may name together. */
  enum Keys {
    FREE(List.of(""), List.of("k1", "k2", "k3", "a", "\"\"", "\\xff\\x00]*", "k~200")),
    TAGGED(List.of("{a}", "{b}", "{c}"), List.of("k1", "k2", "\\xff]*", "k~200"));

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    final List<String> tags;

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<String> names;

    Keys(List<String> tags, List<String> names) {
      this.tags = tags;
      this.names = names;
    }
  }

  private static final Map<String, List<String>> RULES = readRules();
  private static final Pattern REFERENCE = Pattern.compile("<([a-z-]+)([?*]?)>");
  private static final Pattern KEYWORD = Pattern.compile("[A-Z_]+");

  private final Random random;
  private final Keys keys;
  private final Set<Integer> usedLifetimes = new HashSet<>();
  private String tag = "";

  private RandomCommands(long seed, Keys keys) {
    this.random = new Random(seed);
    this.keys = keys;
  }

  static Script script(long seed, Keys keys, int commands) {
    RandomCommands writer = new RandomCommands(seed, keys);
    List<String> lines = new ArrayList<>(List.of("HELLO " + (2 + Math.floorMod(seed, 2))));
    while (lines.size() < commands) {
      writer.addCommand(lines);
    }
    return new Script("seed " + seed + " with " + keys + " keys", lines);
  }

  private void addCommand(List<String> lines) {
    tag = pick(keys.tags);
    List<String> words = new ArrayList<>(Notation.words(expand("<command>")));
    boolean isSet = words.get(0).equals("SET");
    damage(words);
    lines.add(words.stream().map(this::anyCase).collect(Collectors.joining(" ")));
    // Redis stores a key that SET gives a past deadline, and DBSIZE counts it until a look at it.
    if (isSet && words.size() > 3) {
      lines.add("PEXPIRETIME " + words.get(1));
    }
    if (random.nextInt(3) == 0) {
      String key = words.stream().filter(this::isKey).findFirst().orElseGet(this::key);
      lines.add(pick(List.of("GET ", "GET ", "OBJECT ENCODING ", "PTTL ")) + key);
    }
  }

  /** A stray word is a key: wherever it lands, it gives no deadline and names no other group. */
  private void damage(List<String> words) {
    int place = 1 + random.nextInt(words.size());
    switch (random.nextInt(40)) {
      case 0 -> words.subList(place, words.size()).clear();
      case 1 -> words.add(key());
      case 2 -> {
        if (place < words.size()) {
          words.set(place, key());
        }
      }
      default -> {}
    }
  }

  private String anyCase(String word) {
    if (!KEYWORD.matcher(word).matches() || random.nextInt(4) > 0) {
      return word;
    }
    StringBuilder mixed = new StringBuilder();
    word.chars()
        .forEach(c -> mixed.appendCodePoint(random.nextBoolean() ? c : Character.toLowerCase(c)));
    return mixed.toString();
  }

  private String expand(String template) {
    return REFERENCE
        .matcher(template)
        .replaceAll(found -> Matcher.quoteReplacement(repeat(template, found)));
  }

  /** Repeats are separate words if the reference is a word of its own. */
  private String repeat(String template, MatchResult reference) {
    int times =
        switch (reference.group(2)) {
          case "?" -> random.nextInt(2);
          case "*" -> random.nextInt(4);
          default -> 1;
        };
    return Stream.generate(() -> produce(reference.group(1)))
        .limit(times)
        .collect(Collectors.joining(template.startsWith(" ", reference.start() - 1) ? " " : ""));
  }

  private String produce(String rule) {
    return switch (rule) {
      case "key" -> key();
      case "lifetime" -> lifetime();
      case "any-long" -> Long.toString(random.nextLong() >> random.nextInt(Long.SIZE));
      case "digits" -> run(random.nextBoolean() ? 3 : 22, () -> "" + random.nextInt(10));
      case "letters" -> run(30, () -> pick(List.of("a", "b", "c")));
      case "octets" -> run(11, () -> "\\x%02x".formatted(random.nextInt(256)));
      default -> expand(pick(requireNonNull(RULES.get(rule), rule)));
    };
  }

  private String key() {
    return tag + pick(keys.names);
  }

  private boolean isKey(String word) {
    return word.startsWith(tag) && keys.names.contains(word.substring(tag.length()));
  }

  /** Seconds. No two are close, so that GT and LT do not depend on how fast a server is. */
  private String lifetime() {
    int steps;
    do {
      steps = 1 + random.nextInt(10_000);
    } while (!usedLifetimes.add(steps));
    return Long.toString(steps * Probe.LIFETIME_STEP_SECONDS);
  }

  private String run(int maxLength, Supplier<String> element) {
    return Stream.generate(element)
        .limit(1L + random.nextInt(maxLength))
        .collect(Collectors.joining());
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static Map<String, List<String>> readRules() {
    Map<String, List<String>> rules = new HashMap<>();
    List<String> alternatives = new ArrayList<>();
    for (String line : Resources.lines("grammar.txt")) {
      int colon = line.indexOf(':');
      if (colon >= 0) {
        alternatives = new ArrayList<>();
        rules.put(line.substring(0, colon), alternatives);
      }
      alternatives.addAll(
          Splitter.on('|').trimResults().omitEmptyStrings().splitToList(line.substring(colon + 1)));
    }
    return rules;
  }
}
