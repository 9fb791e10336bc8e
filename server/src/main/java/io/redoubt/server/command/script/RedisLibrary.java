package io.redoubt.server.command.script;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.proto.wire.Scripts;
import io.redoubt.server.script.lua.library.StandardLibrary;
import io.redoubt.server.script.lua.runtime.Arguments;
import io.redoubt.server.script.lua.runtime.Library;
import io.redoubt.server.script.lua.runtime.LuaError;
import io.redoubt.server.script.lua.runtime.LuaTable;
import io.redoubt.server.script.lua.runtime.Values;
import io.redoubt.server.script.lua.runtime.Vm;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** The table {@code redis}, and the globals as Redis sets them up. */
final class RedisLibrary {
  private static final Logger LOG = LoggerFactory.getLogger(RedisLibrary.class);

  /** By the numbers of {@code redis.LOG_DEBUG} to {@code redis.LOG_WARNING}. */
  private static final List<Level> LEVELS =
      List.of(Level.TRACE, Level.DEBUG, Level.INFO, Level.WARN);

  /** So that one script cannot flood the log. */
  private static final int LOG_STEPS = 20_000;

  private static final int MAX_LOGGED = 1024;
  private static final int DIGEST_STEPS = 60;
  private static final double REPLICATE_ALL = 3;

  private static final LuaTable REDIS =
      new Library("redis")
          .function("call", in -> call(in, true))
          .function("pcall", in -> call(in, false))
          .function("error_reply", in -> reply(in, true))
          .function("status_reply", in -> reply(in, false))
          .function("sha1hex", RedisLibrary::digest)
          .function("log", RedisLibrary::log)
          .function("setresp", RedisLibrary::setProtocol)
          .function("set_repl", RedisLibrary::setReplication)
          .function("replicate_commands", in -> true)
          .function("acl_check_cmd", RedisLibrary::isPermitted)
          .function("breakpoint", in -> false)
          .function("debug", in -> Values.NONE)
          .constant("LOG_DEBUG", 0.0)
          .constant("LOG_VERBOSE", 1.0)
          .constant("LOG_NOTICE", 2.0)
          .constant("LOG_WARNING", 3.0)
          .constant("REPL_NONE", 0.0)
          .constant("REPL_AOF", 1.0)
          .constant("REPL_SLAVE", 2.0)
          .constant("REPL_REPLICA", 2.0)
          .constant("REPL_ALL", REPLICATE_ALL)
          .constant("REDIS_VERSION", "7.2.4")
          .constant("REDIS_VERSION_NUM", (double) 0x070204)
          .build();

  /** Each run sets KEYS and ARGV in its copy. */
  static final LuaTable GLOBALS =
      StandardLibrary.globals()
          .constant("redis", REDIS)
          .constant("KEYS", false)
          .constant("ARGV", false)
          .function("pcall", RedisLibrary::protectedCall)
          .metatable(new Library("guard").function("__index", RedisLibrary::unknownGlobal).build())
          .build();

  private RedisLibrary() {}

  private static @Nullable Object call(Arguments in, boolean raisesErrors) {
    Bridge bridge = bridge(in);
    Reply reply;
    try {
      reply = bridge.call(command(in), in.budget());
    } catch (LuaError malformed) {
      in.budget().spend(Vm.ERROR_STEPS);
      if (raisesErrors) {
        throw malformed;
      }
      return malformed.value();
    }
    Object value = new Conversions(in.budget(), bridge.resp3).toLua(reply);
    if (reply instanceof Reply.Refusal) {
      in.budget().spend(Vm.ERROR_STEPS);
      if (raisesErrors) {
        throw new LuaError(value);
      }
    }
    return value;
  }

  private static Args command(Arguments in) {
    require(in, in.count() > 0, "Please specify at least one argument for this redis lib call");
    Bytes[] parts = new Bytes[in.count()];
    for (int i = 0; i < parts.length; i++) {
      if (in.get(i + 1) instanceof String text) {
        parts[i] = Conversions.toBytes(in.budget(), text);
      } else if (in.get(i + 1) instanceof Double number) {
        parts[i] = Conversions.toBytes(in.budget(), number + 0.0);
      } else {
        throw Errors.thrown(
            in.budget(), "Lua redis lib command arguments must be strings or integers");
      }
    }
    return Args.of(parts);
  }

  /** As Lua's {@code pcall}, but an error table comes back as its text. */
  private static Object protectedCall(Arguments in) {
    @Nullable Object[] outcome = in.vm().protectedCall(in.any(1), in.from(2));
    String line = Values.isTrue(outcome[0]) ? null : Errors.lineOf(outcome[1]);
    return line == null ? outcome : Values.of(false, line);
  }

  private static Object unknownGlobal(Arguments in) {
    String name = in.vm().toText(in.get(2));
    throw in.error(
        name == null
            ? "Second argument to luaProtectedTableError must be a string or number"
            : "Script attempted to access nonexistent global variable '" + name + "'");
  }

  private static Object reply(Arguments in, boolean isError) {
    if (in.count() != 1 || !(in.get(1) instanceof String text)) {
      return Errors.table(in.budget(), "ERR wrong number or type of arguments");
    }
    in.budget().scan(text.length());
    return isError
        ? Errors.table(in.budget(), Errors.withCode(text))
        : Conversions.tagged(in.budget(), "ok", text);
  }

  private static Object digest(Arguments in) {
    require(in, in.count() == 1, "wrong number of arguments");
    String text = Objects.requireNonNullElse(in.vm().toText(in.get(1)), "");
    in.budget().spend(DIGEST_STEPS + text.length() / 2);
    String digest = Scripts.digest(Conversions.toBytes(in.budget(), text));
    in.budget().allocateString(digest.length());
    return digest;
  }

  private static Object log(Arguments in) {
    require(in, in.count() >= 2, "redis.log() requires two arguments or more.");
    require(
        in, in.vm().toNumber(in.get(1)) != null, "First argument must be a number (log level).");
    int level = in.integer(1);
    require(in, level >= 0 && level < LEVELS.size(), "Invalid debug level.");
    in.budget().spend(LOG_STEPS);
    StringBuilder line = new StringBuilder();
    for (int i = 2; i <= in.count() && line.length() < MAX_LOGGED; i++) {
      String word = in.vm().toText(in.get(i));
      if (word != null) {
        line.append(' ').append(word, 0, Math.min(word.length(), MAX_LOGGED));
      }
    }
    LOG.atLevel(LEVELS.get(level))
        .log("A script says:{}", Bytes.wrap(line.toString().getBytes(ISO_8859_1)));
    return Values.NONE;
  }

  private static Object setProtocol(Arguments in) {
    require(in, in.count() == 1, "redis.setresp() requires one argument.");
    int version = integerOrZero(in);
    require(in, version == 2 || version == 3, "RESP version must be 2 or 3.");
    bridge(in).resp3 = version == 3;
    return Values.NONE;
  }

  /** Every replica runs the whole script, whatever it asks for. */
  private static Object setReplication(Arguments in) {
    require(in, in.count() == 1, "redis.set_repl() requires one argument.");
    int targets = integerOrZero(in);
    require(
        in,
        targets >= 0 && targets <= REPLICATE_ALL,
        "Invalid replication flags. Use REPL_AOF, REPL_REPLICA, REPL_ALL or REPL_NONE.");
    return Values.NONE;
  }

  /** There is one user, who may do everything. */
  private static Object isPermitted(Arguments in) {
    require(
        in, ScriptTable.isKnown(command(in)), "Invalid command passed to redis.acl_check_cmd()");
    return true;
  }

  private static int integerOrZero(Arguments in) {
    return in.vm().toNumber(in.get(1)) == null ? 0 : in.integer(1);
  }

  private static void require(Arguments in, boolean condition, String complaint) {
    if (!condition) {
      throw Errors.thrown(in.budget(), complaint);
    }
  }

  private static Bridge bridge(Arguments in) {
    return (Bridge) in.vm().host();
  }
}
