package io.redoubt.server.script.lua.runtime;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A call of a {@link Builtin}. Arguments are numbered from 1, as Lua's errors number them. */
public final class Arguments extends Activation {
  private final Vm vm;
  private final @Nullable Object[] values;

  Arguments(Vm vm, @Nullable Object[] values) {
    this.vm = vm;
    this.values = values;
  }

  public Vm vm() {
    return vm;
  }

  public Budget budget() {
    return vm.budget();
  }

  public int count() {
    return values.length;
  }

  /** Nil if it is absent. */
  public @Nullable Object get(int number) {
    return Values.at(values, number - 1);
  }

  public @Nullable Object[] from(int number) {
    budget().allocateSlots(values.length);
    return Arrays.copyOfRange(values, Math.min(number - 1, values.length), values.length);
  }

  /** It must be present, but may be nil. */
  public @Nullable Object any(int number) {
    check(number <= values.length, number, "value expected");
    return values[number - 1];
  }

  public String string(int number) {
    return expect(vm.toText(get(number)), number, "string");
  }

  public String string(int number, String ifNil) {
    return get(number) == null ? ifNil : string(number);
  }

  public double number(int number) {
    return expect(vm.toNumber(get(number)), number, "number");
  }

  /** Rounded towards zero. What an int cannot hold becomes the nearest one that can be negated. */
  public int integer(int number) {
    return Math.max(-Integer.MAX_VALUE, (int) number(number));
  }

  public int integer(int number, int ifNil) {
    return get(number) == null ? ifNil : integer(number);
  }

  public LuaTable table(int number) {
    return expect(get(number) instanceof LuaTable table ? table : null, number, "table");
  }

  public LuaFunction function(int number) {
    return expect(get(number) instanceof LuaFunction code ? code : null, number, "function");
  }

  public void check(boolean condition, int number, String complaint) {
    if (!condition) {
      throw bad(number, complaint);
    }
  }

  public LuaError bad(int number, String complaint) {
    Origin origin = caller == null ? null : caller.callee();
    String name = origin == null ? "?" : origin.name();
    int shown = origin != null && origin.kind() == Origin.Kind.METHOD ? number - 1 : number;
    return error(
        shown == 0 && number == 1
            ? "calling '" + name + "' on bad self (" + complaint + ")"
            : "bad argument #" + shown + " to '" + name + "' (" + complaint + ")");
  }

  /** An error at the place of the call. */
  public LuaError error(String message) {
    return vm.error(1, message);
  }

  @Override
  protected @Nullable String position() {
    return null;
  }

  @Override
  protected @Nullable Origin callee() {
    return null;
  }

  @Override
  protected void trace(Census census) {
    census.visit(values);
  }

  private <T> T expect(@Nullable T value, int number, String type) {
    if (value == null) {
      String found = number > values.length ? "no value" : Values.typeName(get(number));
      throw bad(number, type + " expected, got " + found);
    }
    return value;
  }
}
