package io.redoubt.server.command.script;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Scripts;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.script.lua.compiler.Chunk;
import io.redoubt.server.script.lua.runtime.LuaError;

/**
 * A script that is ready to run. It is a function of its source, so no run can tell it was cached.
 */
record Program(String digest, Shebang flags, Chunk chunk, Bytes source) {
  static final String CHUNK_NAME = "user_script";

  /** Compiling takes memory that no budget counts. */
  static final int MAX_SOURCE_BYTES = 512 << 10;

  /**
   * For all groups of this process. Trees take an eighth of the heap at worst, and mostly far less.
   */
  private static final Cache<String, Program> COMPILED =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(Runtime.getRuntime().maxMemory() / 8 / Chunk.BYTES_PER_SOURCE_BYTE)
          .weigher((String digest, Program program) -> digest.length() + program.source().length())
          .build();

  /** Throws {@link CommandException} if the script is too long or does not compile. */
  static Program of(Bytes source) {
    checkLength(source);
    return of(Scripts.digest(source), source);
  }

  static Program of(String digest, Bytes source) {
    Program program = COMPILED.getIfPresent(digest);
    // SHA-1 has collisions, and what this process has cached differs from replica to replica.
    if (program == null || !program.source().equals(source)) {
      program = compile(digest, source.copy());
      COMPILED.put(digest, program);
    }
    return program;
  }

  static void checkLength(Bytes source) {
    if (source.length() > MAX_SOURCE_BYTES) {
      throw new CommandException("ERR a script may have at most " + MAX_SOURCE_BYTES + " bytes");
    }
  }

  private static Program compile(String digest, Bytes bytes) {
    String source = bytes.latin1();
    Shebang flags = Shebang.parse(source);
    String code = flags.isPresent() ? source.substring(source.indexOf('\n')) : source;
    try {
      return new Program(digest, flags, Chunk.compile(CHUNK_NAME, code), bytes);
    } catch (LuaError syntax) {
      throw new CommandException(
          Errors.oneLine("ERR Error compiling script (new function): " + syntax.value()));
    }
  }
}
