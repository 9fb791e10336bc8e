package io.redoubt.server.command.script;

import static io.redoubt.server.command.Family.atLeast;
import static io.redoubt.server.command.Family.exactly;
import static io.redoubt.server.command.Flag.ALLOW_BUSY;
import static io.redoubt.server.command.Flag.LOADING;
import static io.redoubt.server.command.Flag.NOSCRIPT;
import static io.redoubt.server.command.Flag.READONLY;
import static io.redoubt.server.command.Flag.STALE;
import static io.redoubt.server.command.Flag.WRITE;

import com.google.common.base.Ascii;
import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.proto.wire.Scripts;
import io.redoubt.server.command.Command;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Context;
import io.redoubt.server.command.Family;
import io.redoubt.server.command.Flag;
import io.redoubt.server.command.Gather;
import io.redoubt.server.command.Gathers;
import io.redoubt.server.command.Handler;
import io.redoubt.server.command.Help;
import io.redoubt.server.command.KeyRange;
import io.redoubt.server.command.Parse;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Running and storing scripts. EVAL stores its script only in the group that runs it. Another group
 * answers EVALSHA with {@link Scripts#MISSING}, and the origin then brings the source.
 */
public final class ScriptCommands {
  private static final int DIGEST_LENGTH = 40;
  private static final int FIRST_KEY = 3;

  /** Stored scripts may take this part of a group's memory, or the least size if that is more. */
  private static final int STORE_SHARE = 16;

  private static final long LEAST_STORE_BYTES = 4 << 20;
  private static final KeyRange KEYS = new KeyRange(0, 0, 0, 2);
  private static final Family SCRIPTING = new Family("scripting");
  private static final Gather ANY_HAS = Gathers.read(ScriptCommands::anyHas);
  private static final Reply NOT_BUSY =
      new Reply.Refusal("NOTBUSY No scripts in execution right now.");
  private static final Reply HELP =
      Help.of(
          "SCRIPT",
          """
          EXISTS <sha1> [<sha1> ...]
              For each digest, 1 if its script is stored, and otherwise 0.
          FLUSH [ASYNC|SYNC]
              Forget all stored scripts.
          KILL
              Has no effect: a script ends by itself when its budget is spent.
          LOAD <script>
              Store a script, and give its digest.
          SHOW <sha1>
              The source of a stored script.
          """);

  public static final List<Command> ROWS =
      List.of(
          SCRIPTING.write("eval", atLeast(3), KEYS, bySource(false), NOSCRIPT, STALE),
          SCRIPTING.write("evalsha", atLeast(3), KEYS, byDigest(false), NOSCRIPT, STALE),
          SCRIPTING.read("eval_ro", atLeast(3), KEYS, bySource(true), NOSCRIPT, STALE),
          SCRIPTING.read("evalsha_ro", atLeast(3), KEYS, byDigest(true), NOSCRIPT, STALE),
          subcommand("load", exactly(3), ScriptCommands::loadAll, ScriptCommands::load, WRITE),
          subcommand("flush", atLeast(2), Gathers::write, ScriptCommands::flush, WRITE),
          subcommand("exists", atLeast(3), ANY_HAS, ScriptCommands::exists, READONLY),
          subcommand("show", exactly(3), ScriptCommands::showAny, ScriptCommands::show, READONLY),
          constant("kill", NOT_BUSY, ALLOW_BUSY),
          constant("help", HELP, LOADING));

  private ScriptCommands() {}

  /** Whether a well-formed command is an EVALSHA whose script this group would have to ask for. */
  public static boolean lacksScript(Context context, Args args) {
    return Scripts.lacksSource(args, 0)
        && args.get(1).length() == DIGEST_LENGTH
        && find(context, digest(args.get(1))) == null;
  }

  private static Command subcommand(
      String name, int arity, Gather gather, Handler.OnData handler, Flag flag) {
    return SCRIPTING.gathered("script|" + name, arity, gather, handler, flag, NOSCRIPT);
  }

  private static Command constant(String name, Reply reply, Flag flag) {
    Gather atOnce = (groups, args) -> CompletableFuture.completedFuture(reply);
    return subcommand(name, exactly(2), atOnce, (context, args) -> reply, flag);
  }

  private static Handler.OnData bySource(boolean readOnly) {
    return (context, args) -> {
      int keyCount = keyCount(args);
      Bytes source = args.get(1);
      Program program = Program.of(source);
      if (find(context, program.digest()) == null) {
        if (!context.keyspace().isApplying()) {
          return Scripts.MISSING;
        }
        store(context, program, source, false);
      }
      return run(context, program, args, keyCount, readOnly);
    };
  }

  private static Handler.OnData byDigest(boolean readOnly) {
    return (context, args) -> {
      if (args.get(1).length() != DIGEST_LENGTH) {
        return Scripts.UNKNOWN;
      }
      int keyCount = keyCount(args);
      String digest = digest(args.get(1));
      Bytes source = find(context, digest);
      if (source == null) {
        return context.isInner() ? Scripts.UNKNOWN : Scripts.MISSING;
      }
      return run(context, Program.of(digest, source), args, keyCount, readOnly);
    };
  }

  private static Reply run(
      Context context, Program program, Args args, int keyCount, boolean readOnly) {
    List<Bytes> keys = args.from(FIRST_KEY).subList(0, keyCount);
    Bridge bridge = new Bridge(context, keys, program.flags(), readOnly);
    return new Execution(context, program, bridge, Execution.MAX_STEPS)
        .run(keys, args.from(FIRST_KEY + keyCount));
  }

  private static int keyCount(Args args) {
    long count = Parse.integer(args.get(2));
    if (count > args.size() - FIRST_KEY) {
      throw new CommandException("ERR Number of keys can't be greater than number of args");
    }
    if (count < 0) {
      throw new CommandException("ERR Number of keys can't be negative");
    }
    return (int) count;
  }

  private static CompletableFuture<Reply> loadAll(Gather.Groups groups, Args args) {
    Program.checkLength(args.get(2));
    Reply digest = Reply.text(Scripts.digest(args.get(2)));
    return Gathers.write(groups, args).thenApply(reply -> reply.equals(Reply.OK) ? digest : reply);
  }

  private static Reply load(Context context, Args args) {
    if (!store(context, Program.of(args.get(2)), args.get(2), true)) {
      throw new CommandException("OOM there is no room for more scripts; SCRIPT FLUSH makes some");
    }
    return Reply.OK;
  }

  private static Reply flush(Context context, Args args) {
    boolean knownMode = args.size() == 3 && (args.get(2).is("sync") || args.get(2).is("async"));
    if (args.size() > 2 && !knownMode) {
      throw new CommandException("ERR SCRIPT FLUSH only support SYNC|ASYNC option");
    }
    context.state().scripts().clear();
    return Reply.OK;
  }

  private static Reply exists(Context context, Args args) {
    return Reply.array(
        args.from(2).stream().map(name -> Reply.of(find(context, digest(name)) != null)).toList());
  }

  private static Reply anyHas(List<Reply> answers) {
    List<List<Reply>> groups = answers.stream().map(Gathers::items).toList();
    return Reply.array(
        IntStream.range(0, groups.get(0).size())
            .mapToObj(i -> Reply.of(groups.stream().anyMatch(has -> has.get(i).equals(Reply.ONE))))
            .toList());
  }

  private static Reply show(Context context, Args args) {
    return Reply.bulk(find(context, digest(args.get(2))));
  }

  /** The first group that has it answers, so that one which is down holds nothing up. */
  private static CompletableFuture<Reply> showAny(Gather.Groups groups, Args args) {
    CompletableFuture<Reply> source = new CompletableFuture<>();
    CompletableFuture<?>[] answers =
        IntStream.range(0, groups.count())
            .mapToObj(group -> groups.run(group, args))
            .map(answer -> answer.thenApply(it -> it instanceof Reply.Bulk && source.complete(it)))
            .toArray(CompletableFuture<?>[]::new);
    var unused = CompletableFuture.allOf(answers).thenRun(() -> source.complete(Scripts.UNKNOWN));
    return source;
  }

  private static @Nullable Bytes find(Context context, String digest) {
    return context.state().scripts().find(digest);
  }

  private static boolean store(Context context, Program program, Bytes source, boolean mustStay) {
    long room = Math.max(LEAST_STORE_BYTES, context.limits().memoryBytes() / STORE_SHARE);
    return context.state().scripts().add(program.digest(), source, mustStay, room);
  }

  private static String digest(Bytes name) {
    return name.length() == DIGEST_LENGTH ? Ascii.toLowerCase(name.latin1()) : "";
  }
}
