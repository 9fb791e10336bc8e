package io.redoubt.server.command.script;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.Context;
import io.redoubt.server.script.lua.library.StandardLibrary;
import io.redoubt.server.script.lua.runtime.Budget;
import io.redoubt.server.script.lua.runtime.BudgetExceededException;
import io.redoubt.server.script.lua.runtime.LuaError;
import io.redoubt.server.script.lua.runtime.Values;
import io.redoubt.server.script.lua.runtime.Vm;
import java.util.List;
import java.util.Objects;

/** One run of a script, from its arguments to its reply. */
final class Execution {
  static final long MAX_STEPS = 100_000_000;

  // Between these, a script may take as much memory as the group allows for one reply.
  private static final long LEAST_BYTES = 4 << 20;
  private static final long MOST_BYTES = 256 << 20;

  private final Context context;
  private final Program program;
  private final Bridge bridge;
  private final Budget budget;
  private final Vm vm;

  Execution(Context context, Program program, Bridge bridge, long maxSteps) {
    this.context = context;
    this.program = program;
    this.bridge = bridge;
    long bytes = Math.max(LEAST_BYTES, Math.min(MOST_BYTES, context.limits().transitBytes()));
    budget = new Budget(maxSteps, bytes);
    vm = StandardLibrary.newRun(RedisLibrary.GLOBALS, budget, bridge);
  }

  Reply run(List<Bytes> keys, List<Bytes> arguments) {
    context.meterWork(budget::spend);
    try {
      return answer(keys, arguments);
    } catch (BudgetExceededException spent) {
      return failure("ERR " + spent.getMessage());
    } catch (Bridge.HandBack full) {
      return Context.AWAITS_EVICTION;
    } finally {
      context.meterWork(null);
      context.allowOverdraft(0);
      context.allowScratch(0);
    }
  }

  /** Reading what the script threw can use up the budget too. */
  private Reply answer(List<Bytes> keys, List<Bytes> arguments) {
    try {
      bridge.admit();
      vm.globals().put("KEYS", Conversions.toList(budget, keys));
      vm.globals().put("ARGV", Conversions.toList(budget, arguments));
      Object result = Values.first(program.chunk().instantiate(budget).call(vm, Values.NONE));
      Reply reply = new Conversions(budget, bridge.resp3).toReply(result);
      // OOM would say that nothing was done. The budget has bounded the reply already.
      if (!bridge.hasWritten()) {
        context.reserveScratch(Reply.weigh(reply));
      }
      return reply;
    } catch (LuaError error) {
      return failure(Errors.describe(error.value()));
    }
  }

  private Reply failure(String line) {
    String position = Objects.requireNonNullElse(vm.position(), Program.CHUNK_NAME + ":0");
    String source = position.startsWith(Program.CHUNK_NAME) ? "@" + position : position;
    return new Reply.Refusal(
        Errors.oneLine(line)
            + Errors.oneLine(" script: " + program.digest() + ", on " + source + "."));
  }
}
