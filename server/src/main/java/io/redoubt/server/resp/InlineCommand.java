package io.redoubt.server.resp;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Packer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** Splits a line as typed into telnet, by Redis's quoting rules. */
public final class InlineCommand {
  private static final int END = 0;

  private final Bytes line;
  private int position;

  private InlineCommand(Bytes line) {
    this.line = line;
  }

  /** The words of the line, which a zero byte ends early. */
  public static List<Bytes> split(Bytes line) throws ProtocolException {
    InlineCommand command = new InlineCommand(line);
    List<Bytes> words = new ArrayList<>();
    while (command.peek(0) != END) {
      if (isSpace(command.peek(0))) {
        command.position++;
      } else {
        words.add(command.word());
      }
    }
    return words;
  }

  private Bytes word() throws ProtocolException {
    Packer word = new Packer(8);
    for (int next = peek(0); next != END && " \t\r\n".indexOf(next) < 0; next = peek(0)) {
      position++;
      if (next == '"' || next == '\'') {
        quoted(next, word);
        break;
      }
      word.octet(next);
    }
    return word.toBytes();
  }

  private void quoted(int quote, Packer word) throws ProtocolException {
    while (peek(0) != quote && peek(0) != END) {
      boolean escapes = peek(0) == '\\' && (quote == '"' ? peek(1) != END : peek(1) == quote);
      word.octet(escapes ? escaped() : line.at(position++));
    }
    if (peek(0) == END || (peek(1) != END && !isSpace(peek(1)))) {
      throw new ProtocolException("unbalanced quotes in request");
    }
    position++;
  }

  private int escaped() {
    int letter = peek(1);
    if (letter == 'x' && HexFormat.isHexDigit(peek(2)) && HexFormat.isHexDigit(peek(3))) {
      int value = HexFormat.fromHexDigit(peek(2)) << 4 | HexFormat.fromHexDigit(peek(3));
      position += 4;
      return value;
    }
    position += 2;
    return switch (letter) {
      case 'n' -> '\n';
      case 'r' -> '\r';
      case 't' -> '\t';
      case 'b' -> '\b';
      case 'a' -> 7;
      default -> letter;
    };
  }

  private int peek(int ahead) {
    return position + ahead < line.length() ? line.at(position + ahead) & 0xff : END;
  }

  private static boolean isSpace(int character) {
    return character == ' ' || (character >= '\t' && character <= '\r');
  }
}
