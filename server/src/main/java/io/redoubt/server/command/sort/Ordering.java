package io.redoubt.server.command.sort;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.Comparator.nullsFirst;

import com.google.common.collect.Lists;
import com.google.common.math.IntMath;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Context;
import io.redoubt.server.command.Span;
import io.redoubt.server.value.CollectionValue;
import io.redoubt.server.value.Doubles;
import io.redoubt.server.value.list.ListValue;
import io.redoubt.server.value.set.SetValue;
import io.redoubt.server.value.zset.SortedSetValue;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Picks the elements that SORT gives, in their order. */
final class Ordering {
  /** More than an element takes while it is sorted, apart from its bytes. */
  private static final int ITEM_BYTES = 96;

  /** An element with what it is compared by: {@code text} under ALPHA, or else {@code number}. */
  private record Item(Bytes element, @Nullable Bytes text, double number) {}

  private static final Comparator<Item> BY_TEXT = comparing(Item::text, nullsFirst(naturalOrder()));

  /** Zeros of either sign are equal. */
  private static final Comparator<Item> BY_NUMBER =
      (a, b) ->
          a.number() == b.number()
              ? a.element().compareTo(b.element())
              : Double.compare(a.number(), b.number());

  private Ordering() {}

  static List<Bytes> select(Context context, CollectionValue source, SortOptions options) {
    if (!options.unsorted) {
      return sorted(context, source, options, options.by, options.alpha);
    }
    Span window = options.window(source.size());
    if (source instanceof SetValue) {
      // A set has no order to reverse, to store, or to give to a script.
      return options.store == null && !context.isInner()
          ? elements(context, source, window)
          : sorted(context, source, options, null, true);
    }
    Span mirrored = new Span(source.size() - window.to(), source.size() - window.from());
    return options.descending
        ? Lists.reverse(elements(context, source, mirrored))
        : elements(context, source, window);
  }

  private static List<Bytes> sorted(
      Context context,
      CollectionValue source,
      SortOptions options,
      @Nullable KeyPattern by,
      boolean alpha) {
    List<Item> items = new ArrayList<>();
    for (Bytes element : elements(context, source, new Span(0, source.size()))) {
      Bytes weight = element;
      if (by != null) {
        weight = by.lookUp(context, element);
        context.reserveScratch(weight == null ? 0 : weight.length());
      }
      items.add(alpha ? new Item(element, weight, 0) : new Item(element, null, numberOf(weight)));
    }
    Comparator<Item> order = alpha ? BY_TEXT : BY_NUMBER;
    context.work((long) items.size() * IntMath.log2(items.size() + 1, RoundingMode.CEILING));
    items.sort(options.descending ? order.reversed() : order);
    Span window = options.window(items.size());
    return Lists.transform(items.subList((int) window.from(), (int) window.to()), Item::element);
  }

  private static double numberOf(@Nullable Bytes weight) {
    return weight == null
        ? 0
        : Doubles.parseSortKey(weight)
            .orElseThrow(
                () ->
                    new CommandException("ERR One or more scores can't be converted into double"));
  }

  /** The elements at some places in the source's own order. */
  private static List<Bytes> elements(Context context, CollectionValue source, Span places) {
    context.reserveScratch(ITEM_BYTES * places.length());
    List<Bytes> elements = new ArrayList<>((int) places.length());
    Consumer<Bytes> keep =
        element -> {
          context.reserveScratch(element.length());
          elements.add(element);
        };
    if (source instanceof ListValue list) {
      list.forRange((int) places.from(), (int) places.length(), keep);
    } else if (source instanceof SortedSetValue sorted) {
      sorted.visit(
          (int) places.from(), (int) places.to(), false, (member, score) -> keep.accept(member));
    } else {
      int[] seen = {0};
      source.forEachPart(
          member -> {
            int place = seen[0]++;
            if (place >= places.from() && place < places.to()) {
              keep.accept(member);
            }
          });
    }
    return elements;
  }
}
