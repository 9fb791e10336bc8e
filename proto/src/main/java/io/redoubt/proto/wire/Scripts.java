package io.redoubt.proto.wire;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** What origins and groups agree on about scripts. */
public final class Scripts {
  /**
   * A group hands a command back with this if it does not have the script. The command must come
   * again through the log, with its source.
   */
  public static final Reply MISSING =
      new Reply.Failure(Reply.Code.TRYAGAIN, "The group does not have the script");

  /** No group has the script. */
  public static final Reply UNKNOWN =
      new Reply.Refusal("NOSCRIPT No matching script. Please use EVAL.");

  private Scripts() {}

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

  /** Whether a command is EVALSHA or EVALSHA_RO. */
  public static boolean lacksSource(Args command) {
    return command.get(0).is("evalsha") || command.get(0).is("evalsha_ro");
  }

  /** The command that asks all groups for the source that {@code command} lacks. */
  public static Args askForSource(Args command) {
    return Args.of(Bytes.utf8("script"), Bytes.utf8("show"), command.get(1));
  }

  /** EVALSHA as EVAL, or EVALSHA_RO as EVAL_RO. */
  public static Args withSource(Args command, Bytes source) {
    String name = command.get(0).is("evalsha") ? "eval" : "eval_ro";
    return command.with(0, Bytes.utf8(name)).with(1, source);
  }
}
