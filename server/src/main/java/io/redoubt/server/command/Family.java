package io.redoubt.server.command;

import java.util.EnumSet;
import java.util.Set;

/** Builds the rows of one family of data commands, named as COMMAND DOCS names it. */
public record Family(String name) {
  /** An arity. It counts the command's name. */
  public static int exactly(int parts) {
    return parts;
  }

  /** An arity. It counts the command's name. */
  public static int atLeast(int parts) {
    return -parts;
  }

  public Command read(
      String command, int arity, KeyRange keys, Handler.OnData handler, Flag... flags) {
    return new Command(command, arity, with(Flag.READONLY, flags), keys, name, handler, null);
  }

  public Command write(
      String command, int arity, KeyRange keys, Handler.OnData handler, Flag... flags) {
    return new Command(command, arity, with(Flag.WRITE, flags), keys, name, handler, null);
  }

  /** A command with no keys. {@code handler} does one group's part. */
  public Command gathered(
      String command, int arity, Gather gather, Handler.OnData handler, Flag... flags) {
    return new Command(command, arity, Set.of(flags), KeyRange.NONE, name, handler, gather);
  }

  private static Set<Flag> with(Flag access, Flag... others) {
    return EnumSet.of(access, others);
  }
}
