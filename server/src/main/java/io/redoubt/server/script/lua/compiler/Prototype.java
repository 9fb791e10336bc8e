package io.redoubt.server.script.lua.compiler;

import java.util.List;

/**
 * A function as it was written.
 *
 * @param captures the variables of the enclosing function that become its upvalues
 */
record Prototype(
    String chunkName,
    int parameters,
    boolean takesVarargs,
    int slots,
    List<Variables.Lexical> captures,
    Block body) {}
