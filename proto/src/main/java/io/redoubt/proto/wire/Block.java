package io.redoubt.proto.wire;

import com.google.common.primitives.Longs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A transaction as one command, which is how it travels and is logged:
 *
 * <pre>
 * TX.EXEC numkeys [key] watches [db key stamp]... [db parts part...]...
 * </pre>
 *
 * @param route any key of the block, by which it finds its group
 */
public record Block(@Nullable Bytes route, List<Watch> watches, List<Member> members) {
  /** The parts that each watch, and each member beyond its own, adds to the command. */
  public static final int PARTS_OF_WATCH = 3;

  public static final int PARTS_OF_MEMBER = 2;

  /** The most parts that come before the watches. */
  public static final int HEAD_PARTS = 4;

  private static final Bytes NAME = Bytes.utf8("TX.EXEC");

  /**
   * A condition of the block.
   *
   * @param stamp as TX.WATCH gave it; it lasts until the key changes
   */
  public record Watch(int database, Bytes key, long stamp) {}

  /** A command of the block. */
  public record Member(int database, Args args) {}

  public Args toArgs() {
    List<Bytes> parts = new ArrayList<>();
    Collections.addAll(parts, NAME, Bytes.decimal(route == null ? 0 : 1));
    if (route != null) {
      parts.add(route);
    }
    parts.add(Bytes.decimal(watches.size()));
    for (Watch watch : watches) {
      Collections.addAll(
          parts, Bytes.decimal(watch.database()), watch.key(), Bytes.decimal(watch.stamp()));
    }
    for (Member member : members) {
      Collections.addAll(
          parts, Bytes.decimal(member.database()), Bytes.decimal(member.args().size()));
      parts.addAll(member.args().from(0));
    }
    return Args.of(parts);
  }

  /** Where the first member's name stands in {@link #toArgs}. */
  public int placeOfFirstMember() {
    return HEAD_PARTS - (route == null ? 1 : 0) + PARTS_OF_WATCH * watches.size() + PARTS_OF_MEMBER;
  }

  /** Throws {@link MalformedException} if the command is not a block. */
  public static Block parse(Args command) {
    Iterator<Bytes> parts = command.from(1).iterator();
    Bytes route = number(parts, 0, 1) == 0 ? null : next(parts);
    List<Watch> watches = new ArrayList<>();
    for (long left = number(parts, 0, command.size()); left > 0; left--) {
      watches.add(new Watch(database(parts), next(parts), number(parts, 0, Long.MAX_VALUE)));
    }
    List<Member> members = new ArrayList<>();
    while (parts.hasNext()) {
      int database = database(parts);
      Bytes[] words = new Bytes[(int) number(parts, 1, command.size())];
      Arrays.setAll(words, i -> next(parts));
      members.add(new Member(database, Args.of(words)));
    }
    return new Block(route, watches, members);
  }

  private static int database(Iterator<Bytes> parts) {
    return (int) number(parts, 0, Invocation.DATABASES - 1);
  }

  private static long number(Iterator<Bytes> parts, long min, long max) {
    Long number = Longs.tryParse(next(parts).latin1());
    if (number == null || number < min || number > max) {
      throw new MalformedException("a number in the block is not from " + min + " to " + max);
    }
    return number;
  }

  private static Bytes next(Iterator<Bytes> parts) {
    if (!parts.hasNext()) {
      throw new MalformedException("the block ends too early");
    }
    return parts.next();
  }
}
