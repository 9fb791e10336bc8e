package io.redoubt.server.script.lua.library;

import io.redoubt.server.script.lua.runtime.Arguments;
import io.redoubt.server.script.lua.runtime.Builtin;
import io.redoubt.server.script.lua.runtime.Library;
import io.redoubt.server.script.lua.runtime.LuaTable;
import java.util.HexFormat;
import java.util.function.IntBinaryOperator;

/** {@code bit}: operations on signed 32-bit numbers, as LuaBitOp defines them. */
final class BitLibrary {
  static final LuaTable TABLE =
      new Library("bit")
          .function("tobit", in -> (double) bits(in, 1))
          .function("bnot", in -> (double) ~bits(in, 1))
          .function("bswap", in -> (double) Integer.reverseBytes(bits(in, 1)))
          .function("band", fold((a, b) -> a & b))
          .function("bor", fold((a, b) -> a | b))
          .function("bxor", fold((a, b) -> a ^ b))
          .function("lshift", shift((a, b) -> a << b))
          .function("rshift", shift((a, b) -> a >>> b))
          .function("arshift", shift((a, b) -> a >> b))
          .function("rol", shift(Integer::rotateLeft))
          .function("ror", shift(Integer::rotateRight))
          .function("tohex", BitLibrary::toHex)
          .build();

  /** Adding it leaves a number, rounded and taken modulo 2^32, in the low bits of the sum. */
  private static final double ALIGNER = 0x1.8p52;

  private BitLibrary() {}

  private static int bits(Arguments in, int number) {
    return (int) Double.doubleToLongBits(in.number(number) + ALIGNER);
  }

  private static Builtin.Body fold(IntBinaryOperator operator) {
    return in -> {
      int result = bits(in, 1);
      for (int i = 2; i <= in.count(); i++) {
        result = operator.applyAsInt(result, bits(in, i));
      }
      return (double) result;
    };
  }

  private static Builtin.Body shift(IntBinaryOperator operator) {
    return in -> (double) operator.applyAsInt(bits(in, 1), bits(in, 2));
  }

  private static Object toHex(Arguments in) {
    long digits = in.count() < 2 ? 8 : bits(in, 2);
    HexFormat format = digits < 0 ? HexFormat.of().withUpperCase() : HexFormat.of();
    int skipped = (int) Math.max(0, 8 - Math.abs(digits));
    return in.vm().substring(format.toHexDigits(bits(in, 1)), skipped, 8);
  }
}
