package io.redoubt.server.command.script;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.script.lua.runtime.Budget;
import io.redoubt.server.script.lua.runtime.LuaTable;
import io.redoubt.server.script.lua.runtime.Numbers;
import io.redoubt.server.value.Doubles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Replies as Lua values and back, by Redis's rules. No metamethod runs.
 *
 * @param resp3 as the script chose by {@code redis.setresp}
 */
record Conversions(Budget budget, boolean resp3) {
  /** Well within what the packed form and protobuf's parsers take. */
  private static final int MAX_REPLY_DEPTH = 32;

  private static final int NUMBER_STEPS = 30;
  private static final Reply TOO_DEEP = new Reply.Refusal("ERR reached lua stack limit");

  /** A table with one field, such as {@code {ok = "OK"}}. */
  static LuaTable tagged(Budget budget, String tag, Object value) {
    LuaTable table = new LuaTable(budget);
    table.put(tag, value);
    return table;
  }

  static LuaTable toList(Budget budget, List<Bytes> strings) {
    Object[] items = new Object[strings.size()];
    for (int i = 0; i < items.length; i++) {
      items[i] = toText(budget, strings.get(i));
    }
    return new LuaTable(budget, items);
  }

  static Bytes toBytes(Budget budget, String text) {
    budget.allocateString(text.length());
    return Bytes.wrap(text.getBytes(ISO_8859_1));
  }

  /** With all its digits, and not only the 14 that Lua prints. */
  static Bytes toBytes(Budget budget, double number) {
    budget.spend(NUMBER_STEPS);
    return Double.isNaN(number) ? Bytes.utf8("nan") : Doubles.format(number);
  }

  @Nullable Object toLua(Reply reply) {
    if (reply instanceof Reply.Bulk bulk) {
      return toText(budget, bulk.bytes());
    } else if (reply instanceof Reply.Int number) {
      return (double) number.value();
    } else if (reply instanceof Reply.Status status) {
      return tagged(budget, "ok", status.text());
    } else if (reply instanceof Reply.Aggregate aggregate) {
      return toLua(resp3 ? aggregate.shape() : Reply.Shape.ARRAY, aggregate.items());
    } else if (reply instanceof Reply.Real real) {
      String text = toText(budget, real.text());
      return resp3 ? tagged(budget, "double", requireNonNull(Numbers.parse(text, budget))) : text;
    } else if (reply instanceof Reply.Refusal refusal) {
      LuaTable error = Errors.table(budget, refusal.text());
      error.put("ignore_error_stats_update", true);
      return error;
    } else if (reply instanceof Reply.Nil) {
      return resp3 ? null : false;
    }
    throw new IllegalArgumentException("no data command answers " + reply);
  }

  Reply toReply(@Nullable Object value) {
    return toReply(value, 0);
  }

  private LuaTable toLua(Reply.Shape shape, List<Reply> items) {
    return switch (shape) {
      case ARRAY -> {
        @Nullable Object[] values = new Object[items.size()];
        Arrays.setAll(values, i -> toLua(items.get(i)));
        yield new LuaTable(budget, values);
      }
      case PAIRS ->
          toLua(Reply.Shape.ARRAY, Lists.partition(items, 2).stream().map(Reply::array).toList());
      case SET, MAP -> {
        boolean isMap = shape == Reply.Shape.MAP;
        LuaTable table = new LuaTable(budget);
        for (int i = 0; i < items.size(); i += isMap ? 2 : 1) {
          table.put(requireNonNull(toLua(items.get(i))), isMap ? toLua(items.get(i + 1)) : true);
        }
        yield tagged(budget, isMap ? "map" : "set", table);
      }
    };
  }

  private Reply toReply(@Nullable Object value, int depth) {
    budget.allocate(Reply.OVERHEAD_BYTES);
    if (value instanceof String text) {
      return Reply.bulk(toBytes(budget, text));
    } else if (value instanceof Double number) {
      return Reply.of(Numbers.truncate(number));
    } else if (value instanceof Boolean truth) {
      return truth || resp3 ? Reply.of(truth) : Reply.NIL;
    } else if (value instanceof LuaTable table) {
      return depth == MAX_REPLY_DEPTH ? TOO_DEEP : tableToReply(table, depth + 1);
    }
    return Reply.NIL;
  }

  private Reply tableToReply(LuaTable table, int depth) {
    if (table.get("err") instanceof String text) {
      return new Reply.Refusal(toLine(text));
    } else if (table.get("ok") instanceof String text) {
      return new Reply.Status(toLine(text));
    } else if (table.get("double") instanceof Double number) {
      return new Reply.Real(toBytes(budget, number));
    } else if (table.get("big_number") instanceof String digits) {
      return Reply.bulk(toBytes(budget, toLine(digits)));
    } else if (table.get("verbatim_string") instanceof LuaTable verbatim
        && verbatim.get("format") instanceof String
        && verbatim.get("string") instanceof String text) {
      return new Reply.Verbatim(toBytes(budget, text));
    } else if (table.get("map") instanceof LuaTable map) {
      return Reply.map(entries(map, true, depth));
    } else if (table.get("set") instanceof LuaTable set) {
      return Reply.set(entries(set, false, depth));
    }
    List<Reply> items = new ArrayList<>();
    for (Object item = table.get(1); item != null; item = table.get(items.size() + 1)) {
      items.add(toReply(item, depth));
    }
    return Reply.array(items);
  }

  private List<Reply> entries(LuaTable table, boolean withValues, int depth) {
    List<Reply> items = new ArrayList<>();
    for (int place = table.seek(0); place >= 0; place = table.seek(place + 1)) {
      items.add(toReply(table.keyAt(place), depth));
      if (withValues) {
        items.add(toReply(table.valueAt(place), depth));
      }
    }
    return items;
  }

  private String toLine(String text) {
    budget.allocateString(text.length());
    return Errors.oneLine(text);
  }

  private static String toText(Budget budget, Bytes bytes) {
    budget.allocateString(bytes.length());
    return bytes.latin1();
  }
}
