package io.redoubt.server.script.lua.runtime;

/** The only userdata. It stands for null where nil cannot, as in a table decoded from JSON. */
public final class NullPointer extends LuaObject {
  public static final NullPointer VALUE = new NullPointer();

  private NullPointer() {
    super("null");
  }

  @Override
  String typeName() {
    return "userdata";
  }

  @Override
  protected void trace(Census census) {}

  @Override
  public String toString() {
    return "userdata: (nil)";
  }
}
