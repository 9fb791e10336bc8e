package io.redoubt.proto.wire;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/** What origins and groups agree on about scripts. */
public final class Scripts {
  private static final String MISSING_AT = "The group does not have the script of part ";

  /** As {@link #missingAt}, for the command itself. */
  public static final Reply MISSING = missingAt(0);

  /** No group has the script. */
  public static final Reply UNKNOWN =
      new Reply.Refusal("NOSCRIPT No matching script. Please use EVAL.");

  private Scripts() {}

  /**
   * A group hands a command back with this if it does not have a script. The command must come
   * again through the log, with the source.
   *
   * @param place where the script's command starts, which is not 0 if it is inside another
   */
  public static Reply missingAt(int place) {
    return new Reply.Failure(Reply.Code.TRYAGAIN, MISSING_AT + place);
  }

  /** The place that {@link #missingAt} names, or -1 for any other reply. */
  public static int placeOfMissing(Reply reply) {
    return reply instanceof Reply.Failure failure && failure.detail().startsWith(MISSING_AT)
        ? Integer.parseInt(failure.detail().substring(MISSING_AT.length()))
        : -1;
  }

  /** A script's name: its SHA-1, in lower-case hexadecimal. */
  public static String digest(Bytes source) {
    try {
      MessageDigest sha1 = MessageDigest.getInstance("SHA-1");
      sha1.update(source.array(), source.offset(), source.length());
      return HexFormat.of().formatHex(sha1.digest());
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JDK has SHA-1", e);
    }
  }

  /** Whether the command that starts at {@code place} is EVALSHA or EVALSHA_RO. */
  public static boolean lacksSource(Args command, int place) {
    return command.get(place).is("evalsha") || command.get(place).is("evalsha_ro");
  }

  /** The command that asks all groups for the source that is lacking. */
  public static Args askForSource(Args command, int place) {
    return Args.of(Bytes.utf8("script"), Bytes.utf8("show"), command.get(place + 1));
  }

  /** With EVALSHA as EVAL, or EVALSHA_RO as EVAL_RO. */
  public static Args withSource(Args command, int place, Bytes source) {
    String name = command.get(place).is("evalsha") ? "eval" : "eval_ro";
    return command.with(place, Bytes.utf8(name)).with(place + 1, source);
  }

  /**
   * With a digest that no group asks about, so that only the inner commands that name the script
   * get {@link #UNKNOWN}.
   */
  public static Args withUnknownScript(Args command, int place) {
    if (!command.get(0).is("tx.exec")) {
      return command.with(place + 1, Bytes.EMPTY);
    }
    Block block = Block.parse(command);
    Bytes digest = command.get(place + 1);
    List<Block.Member> members = new ArrayList<>();
    int at = block.placeOfFirstMember();
    boolean maybeLoaded = false;
    for (Block.Member member : block.members()) {
      Args args = member.args();
      boolean unknown =
          at == place
              || (at > place && !maybeLoaded && lacksSource(args, 0) && args.get(1).equals(digest));
      members.add(
          unknown ? new Block.Member(member.database(), args.with(1, Bytes.EMPTY)) : member);
      maybeLoaded |= at > place && Stream.of("eval", "eval_ro", "script").anyMatch(args.get(0)::is);
      at += args.size() + Block.PARTS_OF_MEMBER;
    }
    return new Block(block.route(), block.watches(), members).toArgs();
  }
}
