package io.redoubt.it.compat;

import io.redoubt.it.harness.Resp;
import io.redoubt.it.harness.RespClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * Gives the replies on one connection as text. What must differ between two correct servers is
 * taken out here, and nowhere else.
 */
final class Normaliser {
  /** Lifetimes in scripts are multiples of this, which is far more than a script takes to run. */
  static final long LIFETIME_STEP_SECONDS = 10_000;

  /** Redis lacks this limit, so a script with long elements in lists takes it out of the way. */
  static final String LIFT_LIST_VALUE_LIMIT = "CONFIG SET list-max-listpack-value 8192";

  private static final String SHORT_QUICKLIST = "quicklist that could be packed";
  private static final long TEN_YEARS_SECONDS = Duration.ofDays(3650).toSeconds();
  private static final int MAX_PAGES = 1000;

  /** These may fill a packed collection in the order of a hash table. */
  private static final Set<String> SHUFFLING =
      Set.of("RESTORE", "SDIFFSTORE", "SINTERSTORE", "SUNIONSTORE");

  private final RespClient client;
  private String payload = "none yet";
  private boolean shuffled;
  private final List<List<String>> queued = new ArrayList<>();

  /** The elements that a packed list may hold, if the script has set that. */
  private int listLimit;

  Normaliser(RespClient client) {
    this.client = client;
  }

  /** Redis packs a list that has shrunk only once it is in one node. Redoubt need not wait. */
  static boolean agree(String expected, String actual) {
    return actual.equals(expected)
        || (expected.endsWith(SHORT_QUICKLIST) && actual.equals("$listpack"));
  }

  /** Reads that go just before a command. The last one's reply is needed to judge the command's. */
  static List<List<String>> looksBefore(List<String> args) {
    String key = args.size() > 1 ? args.get(1) : "";
    return switch (word(args, 0)) {
      case "HGETALL", "HKEYS", "HVALS", "SMEMBERS", "HSCAN", "SSCAN", "ZSCAN" ->
          List.of(List.of("OBJECT", "ENCODING", key));
      case "OBJECT" -> List.of(List.of("LLEN", args.get(args.size() - 1)));
      case "HRANDFIELD" -> List.of(List.of("HGETALL", key));
      case "SRANDMEMBER", "SPOP" -> List.of(List.of("SMEMBERS", key));
      case "ZRANDMEMBER" -> List.of(List.of("ZRANGE", key, "0", "-1", "WITHSCORES"));
      // Redis's SORT fails on an errno that an earlier command left. Reading a cursor clears it.
      case "SORT", "SORT_RO" -> List.of(List.of("HSCAN", key, "0"), List.of("TYPE", key));
      default -> List.of();
    };
  }

  String normalise(List<String> args, Resp before, Resp reply) {
    if (reply.equals(Resp.status("QUEUED"))) {
      queued.add(args);
      return reply.toString();
    }
    List<String> wrapped = Nesting.wrappedBy(args);
    if (!wrapped.isEmpty()) {
      // A map comes out of a script in the order of a Lua table.
      return word(wrapped, 0).equals("LCS") && reply.items() != null
          ? reply.type() + Members.sorted(reply, 1)
          : normalise(wrapped, Resp.NIL, reply);
    }
    String name = word(args, 0).equals("OBJECT") ? "OBJECT " + word(args, 1) : word(args, 0);
    if (args.equals(Notation.arguments(LIFT_LIST_VALUE_LIMIT))) {
      return "whatever";
    }
    if (name.startsWith("SORT") && args.size() > 1 && before.equals(Resp.status("zset"))) {
      // Redis unpacks a sorted set to sort it. Storing it anew makes the encodings agree again.
      client.call("ZUNIONSTORE", args.get(1), "1", args.get(1));
    }
    if (reply.isError() || reply.isNil()) {
      return reply.toString();
    }
    shuffled |= SHUFFLING.contains(name);
    return reply.type()
        + switch (name) {
          case "HELLO", "OBJECT HELP", "OBJECT REFCOUNT" -> "...";
          case "MULTI" -> beginBlock(reply);
          case "EXEC" -> eachQueued(reply.asList());
          case "CONFIG" -> noteListLimit(args, reply);
          case "OBJECT ENCODING" ->
              reply.asText().equals("quicklist") && before.asLong() <= listLimit
                  ? SHORT_QUICKLIST
                  : exact(reply);
          case "OBJECT IDLETIME" -> reply.asLong() >= 0 ? "some seconds" : exact(reply);
          case "MEMORY" -> reply.asLong() > 0 ? "some bytes" : exact(reply);
          case "COMMAND" ->
              word(args, 1).equals("GETKEYS")
                  ? exact(reply)
                  : describeRow(reply.asList().get(0).asList());
          case "DUMP" -> keep(reply);
          case "KEYS", "SDIFF", "SINTER", "SUNION" -> Members.sorted(reply, 1);
          case "HKEYS", "HVALS", "SMEMBERS" ->
              isOrdered(before) ? exact(reply) : Members.sorted(reply, 1);
          case "HGETALL" -> isOrdered(before) ? exact(reply) : Members.sorted(reply, 2);
          case "RANDOMKEY" -> "exists" + client.call("EXISTS", reply.asText());
          case "SRANDMEMBER" -> picks(args, Members.entries(before, 1), reply);
          case "HRANDFIELD", "ZRANDMEMBER" -> picks(args, Members.entries(before, 2), reply);
          case "SPOP" ->
              picks(args, Members.entries(before, 1), reply) + popAlike(args.get(1), before, reply);
          case "SCAN" -> scanToEnd(args, 1, 1, reply);
          case "SSCAN" -> isOrdered(before) ? exact(reply) : scanToEnd(args, 2, 1, reply);
          case "HSCAN", "ZSCAN" -> isOrdered(before) ? exact(reply) : scanToEnd(args, 2, 2, reply);
          case "SORT", "SORT_RO" -> sort(args, before, reply);
          case "TTL" -> deadline(reply.asLong(), 1, true);
          case "PTTL" -> deadline(reply.asLong(), 1000, true);
          case "EXPIRETIME" -> deadline(reply.asLong(), 1, false);
          case "PEXPIRETIME" -> deadline(reply.asLong(), 1000, false);
          default -> exact(reply);
        };
  }

  /** What DUMP last answered. */
  String payload() {
    return payload;
  }

  private static String exact(Resp reply) {
    return reply.toString().substring(1);
  }

  private String beginBlock(Resp reply) {
    queued.clear();
    return exact(reply);
  }

  private String eachQueued(List<Resp> replies) {
    if (replies.size() != queued.size()) {
      return replies + " for " + queued.size() + " commands";
    }
    return IntStream.range(0, replies.size())
        .mapToObj(i -> normalise(queued.get(i), Resp.NIL, replies.get(i)))
        .toList()
        .toString();
  }

  private String noteListLimit(List<String> args, Resp reply) {
    if (word(args, 2).matches("LIST-MAX-.*-SIZE")) {
      listLimit = Integer.parseInt(args.get(3));
    }
    return exact(reply);
  }

  private boolean isOrdered(Resp encoding) {
    return encoding.equals(Resp.bulk("intset"))
        || (encoding.equals(Resp.bulk("listpack")) && !shuffled);
  }

  private static String picks(List<String> args, List<List<Resp>> all, Resp reply) {
    return Members.picks(reply, args.size() > 3 ? 2 : 1, all, word(args, 2).startsWith("-"));
  }

  /** Checks what SPOP left, then leaves what a pop of the lowest members would have. */
  private String popAlike(String key, Resp before, Resp popped) {
    List<List<Resp>> gone = Members.entries(popped, 1);
    List<List<Resp>> expected = new ArrayList<>(Members.entries(before, 1));
    expected.removeAll(gone);
    List<String> refill = new ArrayList<>(List.of("SADD", key));
    before.asList().stream().map(Resp::asText).sorted().skip(gone.size()).forEach(refill::add);
    List<Resp> after =
        client.pipeline(
            List.of(List.of("SMEMBERS", key), List.of("TTL", key), List.of("DEL", key), refill));
    boolean leftTheRest = Set.copyOf(Members.entries(after.get(0), 1)).equals(Set.copyOf(expected));
    return ", leaving %s, TTL %s"
        .formatted(
            leftTheRest ? "the rest" : after.get(0), deadline(after.get(1).asLong(), 1, true));
  }

  /**
   * Redis gives no order to an unsorted set, nor to ties under BY with ALPHA, unless only the
   * weights show.
   */
  private static String sort(List<String> args, Resp type, Resp reply) {
    List<String> words = args.stream().map(word -> word.toUpperCase(Locale.ROOT)).toList();
    if (reply.items() == null || !words.contains("BY")) {
      return exact(reply);
    }
    String by = words.get(words.lastIndexOf("BY") + 1);
    int gets = Collections.frequency(words, "GET");
    boolean onlyWeights = gets == 1 && words.get(words.indexOf("GET") + 1).equals(by);
    boolean unspecified =
        by.contains("*")
            ? words.contains("ALPHA") && !onlyWeights
            : type.equals(Resp.status("set"));
    if (!unspecified) {
      return exact(reply);
    }
    return words.contains("LIMIT")
        ? reply.asList().size() + " items"
        : Members.sorted(reply, Math.max(1, gets));
  }

  /** From COMMAND INFO: the name, the arity, the flags and where the keys are. */
  private static String describeRow(List<Resp> row) {
    return row.subList(0, 2) + Members.sorted(row.get(2), 1) + row.subList(3, 6);
  }

  private String keep(Resp dump) {
    payload = dump.asText();
    return "a payload";
  }

  private String scanToEnd(List<String> first, int cursorAt, int width, Resp firstPage) {
    if (!first.get(cursorAt).equals("0")) {
      return "a page";
    }
    Set<String> found = new TreeSet<>();
    List<String> args = new ArrayList<>(first);
    List<Resp> page = firstPage.asList();
    for (int pages = 0; pages < MAX_PAGES; pages++) {
      Members.entries(page.get(1), width).forEach(entry -> found.add(Members.show(entry)));
      if (page.get(0).equals(Resp.bulk("0"))) {
        return found.toString();
      }
      args.set(cursorAt, page.get(0).asText());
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

  static String word(List<String> args, int index) {
    return index < args.size() ? args.get(index).toUpperCase(Locale.ROOT) : "";
  }
}
