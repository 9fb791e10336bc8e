package io.redoubt.server.command.sort;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.server.command.Context;
import io.redoubt.server.value.StringValue;
import io.redoubt.server.value.Value;
import io.redoubt.server.value.hash.HashValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The operand of BY or GET. Its first {@code *} stands for an element, a {@code ->} after that
 * starts the name of a hash's field, and {@code #} alone is the element itself.
 */
final class KeyPattern {
  private final Bytes text;
  private final int star;

  /** Where the key's name ends. */
  private final int arrow;

  KeyPattern(Bytes text) {
    this.text = text;
    int at = 0;
    while (at < text.length() && text.at(at) != '*') {
      at++;
    }
    star = at;
    while (at + 2 < text.length() && !(text.at(at) == '-' && text.at(at + 1) == '>')) {
      at++;
    }
    arrow = at + 2 < text.length() ? at : text.length();
  }

  boolean makesKeys() {
    return star < text.length();
  }

  /** What the pattern names for an element. A key of another type counts as absent. */
  @Nullable Bytes lookUp(Context context, Bytes element) {
    if (!makesKeys()) {
      return text.is("#") ? element : null;
    }
    // Charging every name also bounds the time that a long pattern can take.
    context.reserveScratch((long) text.length() + element.length());
    Bytes key = Bytes.join(List.of(text.slice(0, star), element, text.slice(star + 1, arrow)));
    SortCommands.requireOwned(context, key);
    Value value = context.db().use(key);
    if (arrow < text.length()) {
      return value instanceof HashValue hash
          ? hash.get(text.slice(arrow + 2, text.length()))
          : null;
    }
    if (value instanceof StringValue string) {
      context.reserveScratch(string.footprint());
      return string.bytes();
    }
    return null;
  }
}
