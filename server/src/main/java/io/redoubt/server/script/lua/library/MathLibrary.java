package io.redoubt.server.script.lua.library;

import io.redoubt.server.script.lua.runtime.Arguments;
import io.redoubt.server.script.lua.runtime.Arithmetic;
import io.redoubt.server.script.lua.runtime.Builtin;
import io.redoubt.server.script.lua.runtime.Library;
import io.redoubt.server.script.lua.runtime.LuaTable;
import io.redoubt.server.script.lua.runtime.Numbers;
import io.redoubt.server.script.lua.runtime.Values;
import io.redoubt.server.script.lua.runtime.Vm;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;

/** {@code math}, on {@link StrictMath}, whose results are the same everywhere. */
final class MathLibrary {
  static final LuaTable TABLE =
      new Library("math")
          .constant("huge", Double.POSITIVE_INFINITY)
          .constant("pi", Math.PI)
          .function("abs", in -> Math.abs(in.number(1)))
          .function("ceil", in -> Math.ceil(in.number(1)))
          .function("floor", in -> Math.floor(in.number(1)))
          .function("sqrt", in -> StrictMath.sqrt(in.number(1)))
          .function("deg", in -> in.number(1) / (Math.PI / 180))
          .function("rad", in -> in.number(1) * (Math.PI / 180))
          .function("acos", slow(StrictMath::acos))
          .function("asin", slow(StrictMath::asin))
          .function("atan", slow(StrictMath::atan))
          .function("cos", slow(StrictMath::cos))
          .function("cosh", slow(StrictMath::cosh))
          .function("exp", slow(StrictMath::exp))
          .function("log", slow(StrictMath::log))
          .function("log10", slow(StrictMath::log10))
          .function("sin", slow(StrictMath::sin))
          .function("sinh", slow(StrictMath::sinh))
          .function("tan", slow(StrictMath::tan))
          .function("tanh", slow(StrictMath::tanh))
          .function("atan2", slowBinary(StrictMath::atan2))
          .function("fmod", slowBinary((a, b) -> a % b))
          .function("mod", slowBinary((a, b) -> a % b))
          .function("pow", slowBinary(Arithmetic.POWER::apply))
          .function("frexp", MathLibrary::splitExponent)
          .function("ldexp", in -> Math.scalb(in.number(1), in.integer(2)))
          .function("modf", MathLibrary::splitFraction)
          .function("max", in -> extreme(in, true))
          .function("min", in -> extreme(in, false))
          .function("random", MathLibrary::random)
          .function("randomseed", MathLibrary::seed)
          .build();

  private static final int SLOW_STEPS = 20;

  /** POSIX's {@code lrand48}, so that a script's own seed gives the numbers that it expects. */
  private static final class Rand48 {
    private long state;

    Rand48(long state) {
      this.state = state;
    }

    double nextFraction() {
      state = (state * 0x5deece66dL + 0xb) & ((1L << 48) - 1);
      return (double) ((state >>> 17) % Integer.MAX_VALUE) / Integer.MAX_VALUE;
    }
  }

  private MathLibrary() {}

  private static Builtin.Body slow(DoubleUnaryOperator function) {
    return in -> {
      in.budget().spend(SLOW_STEPS);
      return function.applyAsDouble(in.number(1));
    };
  }

  private static Builtin.Body slowBinary(DoubleBinaryOperator function) {
    return in -> {
      in.budget().spend(SLOW_STEPS);
      return function.applyAsDouble(in.number(1), in.number(2));
    };
  }

  private static Object extreme(Arguments in, boolean largest) {
    double best = in.number(1);
    for (int i = 2; i <= in.count(); i++) {
      double next = in.number(i);
      if (largest ? next > best : next < best) {
        best = next;
      }
    }
    return best;
  }

  private static Object splitExponent(Arguments in) {
    double value = in.number(1);
    if (value == 0 || !Double.isFinite(value)) {
      return Values.of(value, 0.0);
    }
    int lift = Math.abs(value) < Double.MIN_NORMAL ? 54 : 0;
    int exponent = Math.getExponent(Math.scalb(value, lift)) - lift + 1;
    return Values.of(Math.scalb(value, -exponent), (double) exponent);
  }

  private static Object splitFraction(Arguments in) {
    double value = in.number(1);
    double whole = value < 0 ? Math.ceil(value) : Math.floor(value);
    return Values.of(whole, Math.copySign(Double.isInfinite(value) ? 0 : value - whole, value));
  }

  private static Object random(Arguments in) {
    double fraction = generator(in.vm()).nextFraction();
    if (in.count() == 0) {
      return fraction;
    }
    if (in.count() > 2) {
      throw in.error("wrong number of arguments");
    }
    double least = in.count() == 1 ? 1 : in.integer(1);
    double most = in.integer(in.count());
    in.check(least <= most, in.count(), "interval is empty");
    return Math.floor(fraction * (most - least + 1)) + least;
  }

  private static Object seed(Arguments in) {
    generator(in.vm()).state = (Numbers.truncate(in.number(1)) << 16) | 0x330e;
    return Values.NONE;
  }

  private static Rand48 generator(Vm vm) {
    return vm.attachment(Rand48.class, () -> new Rand48(vm.host().seed()));
  }
}
