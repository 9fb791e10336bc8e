package io.redoubt.server.resp;

import static io.redoubt.server.resp.Wire.request;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.proto.wire.Args;
import io.redoubt.server.command.CommandException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class RequestParserTest {
  private static final int BUDGET_BYTES = 8 << 20;

  /** Collects, for each request, its parts or its error. */
  private static final class Reader {
    final BufferBudget.Account account = new BufferBudget(BUDGET_BYTES).open();
    final Input input = new Input(account);
    final RequestParser parser = new RequestParser(input, account, () -> 512 << 20);
    final List<Object> seen = new ArrayList<>();
    boolean authenticated = true;
    boolean broken;

    Reader feed(String text) {
      input.add(Wire.bytes(text).toArray());
      while (!broken) {
        try {
          Args args = parser.peek(authenticated);
          if (args == null) {
            break;
          }
          seen.add(IntStream.range(0, args.size()).mapToObj(i -> args.get(i).latin1()).toList());
          parser.consume();
        } catch (CommandException refusal) {
          seen.add(refusal.getMessage());
        } catch (ProtocolException malformed) {
          seen.add(malformed.getMessage());
          broken = true;
        }
      }
      return this;
    }

    Reader feedInPieces(String text, long seed, int longestPiece) {
      Random random = new Random(seed);
      for (int from = 0; from < text.length(); ) {
        int to = Math.min(text.length(), from + 1 + random.nextInt(longestPiece));
        feed(text.substring(from, to));
        from = to;
      }
      return this;
    }
  }

  @Provide
  Arbitrary<List<List<String>>> commands() {
    return Arbitraries.strings()
        .withCharRange('\0', '\u00ff')
        .ofMaxLength(40)
        .list()
        .ofMinSize(1)
        .ofMaxSize(40)
        .list()
        .ofMaxSize(5);
  }

  @Provide
  Arbitrary<String> garbage() {
    return Arbitraries.of(
            "*",
            "$",
            "\r\n",
            "\r",
            "\n",
            "-",
            "0",
            "1",
            "2",
            "99999999999",
            " ",
            "\"",
            "'",
            "\\",
            "\\x4",
            "a",
            "\0",
            "\u00ff",
            "*1\r\n",
            "*2\r\n",
            "$0\r\n",
            "$1\r\n",
            "$1\r\na\r\n")
        .list()
        .ofMaxSize(30)
        .map(pieces -> String.join("", pieces));
  }

  @Property(seed = "1", tries = 300)
  void anySplitGivesTheCommandsThatWereSent(
      @ForAll("commands") List<List<String>> commands, @ForAll long seed) {
    String wire = commands.stream().map(Wire::request).collect(joining());
    for (int longestPiece : new int[] {1, 7, 10_000}) {
      Reader reader = new Reader().feedInPieces(wire, seed, longestPiece);
      assertThat(reader.seen).isEqualTo(commands);
      assertThat(reader.account.used()).isZero();
    }
  }

  @Property(seed = "2", tries = 300)
  void quotingCarriesAnyBytesInline(
      @ForAll("commands") List<List<String>> commands, @ForAll long seed) {
    String wire =
        commands.stream()
            .map(
                words ->
                    words.stream().map(RequestParserTest::quote).collect(joining(" ", "", "\r\n")))
            .collect(joining());
    Reader reader = new Reader().feedInPieces(wire, seed, 50);
    assertThat(reader.seen).isEqualTo(commands);
    assertThat(reader.account.used()).isZero();
  }

  @Property(seed = "3", tries = 5000)
  void garbageIsReadTheSameWayHoweverItIsSplit(@ForAll("garbage") String wire, @ForAll long seed) {
    assertThat(new Reader().feedInPieces(wire, seed, 3).seen)
        .isEqualTo(new Reader().feed(wire).seen);
  }

  @Example
  void inlineCommandsFollowRedissQuotingRules() {
    assertThat(read(" a\t\"b c\\n\\q\\xZ\" 'd\\'\\n' e\"f\" \"\"\n\r\n"))
        .containsExactly(List.of("a", "b c\nqxZ", "d'\\n", "ef", ""));
    assertThat(read("\"a\"b\n")).containsExactly("unbalanced quotes in request");
    assertThat(read("'a\n")).containsExactly("unbalanced quotes in request");
  }

  @Example
  void sizesPastALimitAreRefusedBeforeTheirBytesArrive() {
    String longLine = "1".repeat(RequestParser.MAX_LINE_BYTES + 1);
    assertThat(read(longLine)).containsExactly("too big inline request");
    assertThat(read("*" + longLine)).containsExactly("too big mbulk count string");
    assertThat(read("*1\r\n$" + longLine)).containsExactly("too big bulk count string");
    assertThat(read("*1048577\r\n")).containsExactly("invalid multibulk length");
    assertThat(read("*1\r\n$536870913\r\n")).containsExactly("invalid bulk length");
    assertThat(read("*1\r\n$9000000\r\n")).containsExactly(RequestParser.NO_ROOM);
  }

  @Example
  void limitsAreSmallBeforeAuthentication() {
    for (String wire : List.of("*11\r\n", "*1\r\n$16385\r\n")) {
      Reader reader = new Reader();
      reader.authenticated = false;
      assertThat(reader.feed(wire).seen).singleElement().asString().startsWith("unauthenticated");
      assertThat(read(wire)).isEmpty();
    }
  }

  @Example
  void memoryFollowsTheBytesThatHaveArrived() {
    Reader reader = new Reader().feed("*1000000\r\n$8000000\r\n");
    assertThat(reader.account.used()).isLessThan(100);
    reader.feedInPieces("x".repeat(100_000), 0, 2);
    assertThat(reader.account.used()).isBetween(100_000L, 200_100L);
  }

  @Example
  void aRequestThatFindsNoRoomIsSkippedAndTheNextIsRead() {
    String large = "x".repeat(BUDGET_BYTES / 2);
    String wire = request("MSET", "a", large, "b", large, "c", "1") + request("PING");
    Reader reader = new Reader().feedInPieces(wire, 0, 100_000);
    assertThat(reader.seen).containsExactly(RequestParser.NO_ROOM, List.of("PING"));
    assertThat(reader.account.used()).isZero();
  }

  private static List<Object> read(String wire) {
    return new Reader().feed(wire).seen;
  }

  private static String quote(String word) {
    return word.chars()
        .mapToObj(octet -> String.format("\\x%02x", octet))
        .collect(joining("", "\"", "\""));
  }
}
