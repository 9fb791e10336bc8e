package io.redoubt.client;

import java.util.List;

/** The options of {@link KeyCommands#copy}. Instances never change. */
public final class CopyOptions {
  final List<String> words;

  private CopyOptions(List<String> words) {
    this.words = words;
  }

  /** Copies within the client's database, and only if the target does not exist. */
  public static CopyOptions defaults() {
    return new CopyOptions(List.of());
  }

  /** REPLACE: overwrites the target. */
  public CopyOptions replace() {
    return new CopyOptions(Words.plus(words, "REPLACE"));
  }

  /** DB: the target is in another database. */
  public CopyOptions toDatabase(int database) {
    return new CopyOptions(Words.plus(words, "DB", database));
  }
}
