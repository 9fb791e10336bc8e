package io.redoubt.it.compat;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.hash.Hashing;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Writes scripts from the grammar. A seed gives the same script on any JDK and date. */
final class RandomCommands {
  /** Which keys one command may name together. */
  enum Keys {
    FREE(List.of(""), List.of("k1", "k2", "k3", "a", "\"\"", "\\xff\\x00]*", "k~200")),
    TAGGED(List.of("{a}", "{b}", "{c}"), List.of("k1", "k2", "\\xff]*", "k~200"));

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    final List<String> tags;

    @SuppressWarnings("ImmutableEnumChecker")
    final List<String> names;

    Keys(List<String> tags, List<String> names) {
      this.tags = tags;
      this.names = names;
    }
  }

  private static final List<String> TYPES = List.of("string", "list", "hash", "set", "zset");

  /** These put the commands of each type in turn inside blocks or scripts. */
  private static final List<String> NESTING = List.of("transaction", "script");

  /** Each script dwells on one of these, so that most of its commands meet the right type. */
  static final List<String> FAMILIES =
      Stream.of(TYPES, List.of("sort"), NESTING).flatMap(List::stream).toList();

  private static final int COMMANDS_PER_SCRIPT = 1000;
  private static final Map<String, List<String>> RULES = readRules();
  private static final Pattern REFERENCE = Pattern.compile("<([a-z-]+)([?*]?)>");
  private static final Pattern KEYWORD = Pattern.compile("[A-Z_]+");

  private final Random random;
  private final Keys keys;
  private final Set<Integer> usedLifetimes = new HashSet<>();
  private String tag = "";
  private String lastKey = "";

  private RandomCommands(long seed, Keys keys) {
    // Random's first numbers hardly differ between neighbouring seeds.
    this.random = new Random(Hashing.murmur3_128().hashLong(seed).asLong());
    this.keys = keys;
  }

  /**
   * {@code -Dcompat.seed} sets the first seed, {@code -Dcompat.scripts} the number of scripts for
   * each family, and {@code -Dcompat.families} the families, as in {@code list,sort}.
   */
  static Stream<Script> chosenScripts(Keys keys) {
    // Nested commands take longer, as each WATCH holds up the pipeline.
    return Stream.concat(
        plainScripts(keys, 2, COMMANDS_PER_SCRIPT),
        scripts(NESTING::contains, keys, 1, COMMANDS_PER_SCRIPT / 2));
  }

  /** The chosen scripts that have no blocks and no Lua. */
  static Stream<Script> plainScripts(Keys keys, int usualScripts, int commands) {
    return scripts(family -> !NESTING.contains(family), keys, usualScripts, commands);
  }

  private static Stream<Script> scripts(
      Predicate<String> families, Keys keys, int usualScripts, int commands) {
    long first = Long.getLong("compat.seed", 0);
    int scripts = Integer.getInteger("compat.scripts", usualScripts);
    return Splitter.on(',')
        .splitToStream(System.getProperty("compat.families", String.join(",", FAMILIES)))
        .filter(families)
        .flatMap(
            family ->
                LongStream.range(first, first + scripts)
                    .mapToObj(seed -> script(family, seed, keys, commands)));
  }

  /** Even seeds speak RESP2. One seed in five has wide limits for the packed encodings. */
  static Script script(String family, long seed, Keys keys, int commands) {
    checkArgument(FAMILIES.contains(family), "%s is not among %s", family, FAMILIES);
    RandomCommands writer = new RandomCommands(seed, keys);
    List<String> lines = new ArrayList<>(List.of("HELLO " + (2 + Math.floorMod(seed, 2))));
    lines.add(Normaliser.LIFT_LIST_VALUE_LIMIT);
    lines.add(writer.produce(Math.floorMod(seed, 5) == 3 ? "wide-limits" : "small-limits"));
    if (NESTING.contains(family)) {
      TYPES.forEach(type -> lines.addAll(writer.nest(family, type, commands / TYPES.size())));
    }
    while (lines.size() < commands) {
      writer.tag = writer.pick(keys.tags);
      lines.addAll(writer.step(family));
    }
    return new Script("%s seed %d with %s keys".formatted(family, seed, keys), lines);
  }

  /** All keys of a block, and those watched for it, have one tag. */
  private List<String> nest(String family, String type, int commands) {
    List<String> lines = new ArrayList<>(List.of("FLUSHALL"));
    while (lines.size() <= commands) {
      tag = pick(keys.tags);
      for (String part :
          Splitter.on(';').trimResults().omitEmptyStrings().split(produce(family + "-step"))) {
        if (part.equals("@step")) {
          lines.addAll(step(type));
        } else if (part.endsWith("@nested")) {
          step(type).stream()
              .filter(line -> Nesting.allows(line, keys == Keys.FREE))
              .forEach(line -> lines.add(part.replace("@nested", line)));
        } else {
          lines.add(part);
        }
      }
    }
    return lines;
  }

  private List<String> step(String family) {
    List<String> lines = new ArrayList<>();
    for (String command : Splitter.on(';').split(produce(family + "-step"))) {
      List<String> words = new ArrayList<>(Notation.words(command));
      boolean isSet = words.get(0).equals("SET");
      damage(words);
      lines.add(words.stream().map(this::anyCase).collect(Collectors.joining(" ")));
      // Redis stores a key that SET gives a past deadline, and DBSIZE counts it until a look at it.
      if (isSet && words.size() > 3) {
        lines.add("PEXPIRETIME " + words.get(1));
      }
      if (random.nextInt(3) == 0) {
        lastKey = words.stream().filter(this::isKey).findFirst().orElseGet(this::key);
        lines.add(produce(family + "-look"));
      }
    }
    return lines;
  }

  /**
   * A stray word is a key: wherever it lands, it gives no deadline and names no other group. It
   * spares what would leave a result unspecified: SORT with BY, and keys kept for one purpose.
   */
  private void damage(List<String> words) {
    if (words.contains("BY")) {
      return;
    }
    int place = 1 + random.nextInt(words.size());
    switch (random.nextInt(40)) {
      case 0 -> words.subList(place, words.size()).clear();
      case 1 -> {
        // It would make a key of the timeout.
        if (!words.get(0).matches("B[LR]POP|BZPOP...")) {
          words.add(key());
        }
      }
      case 2 -> {
        if (place < words.size() && !words.get(place).startsWith(tag + "_")) {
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
      case "same" -> lastKey;
      case "tag" -> tag;
      case "lifetime" -> lifetime();
      case "any-long" -> Long.toString(random.nextLong() >> random.nextInt(Long.SIZE));
      case "digits" -> run(random.nextBoolean() ? 3 : 22, () -> "" + random.nextInt(10));
      case "letters" -> run(30, () -> pick(List.of("a", "b", "c")));
      case "octets" -> run(11, () -> "\\x%02x".formatted(random.nextInt(256)));
      default -> expand(pick(requireNonNull(RULES.get(rule), rule)));
    };
  }

  private String key() {
    lastKey = tag + pick(keys.names);
    return lastKey;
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
    return Long.toString(steps * Normaliser.LIFETIME_STEP_SECONDS);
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
    for (String line :
        Stream.of("grammar.txt", "grammar-collections.txt", "grammar-nested.txt")
            .map(Resources::lines)
            .flatMap(List::stream)
            .toList()) {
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
