package io.redoubt.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import com.google.protobuf.ByteString;
import io.redoubt.proto.v1.Result;
import io.redoubt.proto.wire.Reply;
import java.io.PrintStream;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lays out replies as redis-cli does. Only the raw form lets a control character through. */
final class ReplyStyle {
  private ReplyStyle() {}

  static String formatted(Result result) {
    StringBuilder text = new StringBuilder();
    format(result, "", text);
    return text.toString();
  }

  /** For a string that is meant for people, such as INFO's. */
  static String text(Result result) {
    return result
        .getBulk()
        .toStringUtf8()
        .lines()
        .map(line -> OneLine.of(line) + "\n")
        .collect(joining());
  }

  static void writeRaw(Result result, PrintStream out) {
    List<Result> items = itemsOf(result);
    if (items != null) {
      items.forEach(item -> writeRaw(item, out));
    } else {
      out.writeBytes(
          result.hasBulk() ? result.getBulk().toByteArray() : word(result).getBytes(UTF_8));
      out.write('\n');
    }
  }

  /** The bare text of a number, a status or an error. */
  static String word(Result result) {
    return switch (result.getKindCase()) {
      case INTEGER -> Long.toString(result.getInteger());
      case REAL -> result.getReal();
      case STATUS -> result.getStatus();
      case ERROR -> result.getError();
      case NOT_APPLIED -> Reply.Code.CLUSTERDOWN + " " + result.getNotApplied();
      case OUTCOME_UNKNOWN -> Reply.Code.UNCERTAIN + " " + result.getOutcomeUnknown();
      default -> "";
    };
  }

  /** In double quotes, with the escapes that the shell reads. */
  static String quoted(ByteString bytes) {
    StringBuilder text = new StringBuilder("\"");
    for (int i = 0; i < bytes.size(); i++) {
      byte next = bytes.byteAt(i);
      int escape = "\"\\\n\r\t\7\b".indexOf(next);
      if (escape >= 0) {
        text.append('\\').append("\"\\nrtab".charAt(escape));
      } else if (next >= ' ' && next <= '~') {
        text.append((char) next);
      } else {
        text.append("\\x").append(HexFormat.of().toHexDigits(next));
      }
    }
    return text.append('"').toString();
  }

  private static void format(Result result, String indent, StringBuilder text) {
    List<Result> items = itemsOf(result);
    if (items == null || items.isEmpty()) {
      text.append(line(result)).append('\n');
      return;
    }
    int digits = Integer.toString(items.size()).length();
    String deeper = indent + " ".repeat(digits + 2);
    for (int i = 0; i < items.size(); i++) {
      text.append(i == 0 ? "" : indent)
          .append(Strings.padStart(Integer.toString(i + 1), digits, ' '))
          .append(") ");
      format(items.get(i), deeper, text);
    }
  }

  private static String line(Result result) {
    return switch (result.getKindCase()) {
      case NIL, KIND_NOT_SET -> "(nil)";
      case ARRAY, SET, MAP -> "(empty array)";
      case BULK -> quoted(result.getBulk());
      case REAL -> quoted(result.getRealBytes());
      case INTEGER -> "(integer) " + word(result);
      case STATUS -> OneLine.of(word(result));
      case ERROR, NOT_APPLIED, OUTCOME_UNKNOWN -> "(error) " + OneLine.of(word(result));
    };
  }

  private static @Nullable List<Result> itemsOf(Result result) {
    return switch (result.getKindCase()) {
      case ARRAY -> result.getArray().getItemsList();
      case SET -> result.getSet().getItemsList();
      case MAP -> result.getMap().getItemsList();
      default -> null;
    };
  }
}
