package io.redoubt.it.compat;

import com.google.common.collect.Lists;
import io.redoubt.it.harness.Resp;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Shows replies whose order or choice of members is up to the server. */
final class Members {
  private Members() {}

  /** The scalars of a reply, in groups of {@code width}, such as a field and its value. */
  static List<List<Resp>> entries(Resp reply, int width) {
    return Lists.partition(scalars(reply).toList(), width);
  }

  static String sorted(Resp reply, int width) {
    return entries(reply, width).stream().map(Members::show).sorted().toList().toString();
  }

  static String show(List<Resp> entry) {
    return entry.size() == 1 ? entry.get(0).toString() : entry.toString();
  }

  /**
   * Shows the shape of a random pick, once it is known to be a possible one.
   *
   * @param all the collection's entries, of which a pick has the first {@code width} parts
   */
  static String picks(Resp reply, int width, List<List<Resp>> all, boolean mayRepeat) {
    List<List<Resp>> picks = entries(reply, width);
    Set<List<Resp>> distinct = Set.copyOf(picks);
    boolean possible =
        all.stream().map(entry -> entry.subList(0, width)).toList().containsAll(distinct)
            && (mayRepeat || distinct.size() == picks.size());
    if (!possible) {
      return "an impossible pick: " + reply + " from " + all;
    }
    List<Resp> items = reply.items() == null ? List.of() : reply.asList();
    return picks.size() + " picks as " + items.stream().map(Resp::type).distinct().toList();
  }

  private static Stream<Resp> scalars(Resp reply) {
    return reply.items() == null
        ? Stream.of(reply)
        : reply.asList().stream().flatMap(Members::scalars);
  }
}
