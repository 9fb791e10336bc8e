package io.redoubt.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.grpc.StatusRuntimeException;
import io.redoubt.proto.v1.ExecuteRequest;
import io.redoubt.proto.v1.Result;
import io.redoubt.proto.v1.StoreGrpc;
import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.proto.wire.Results;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Parse;
import io.redoubt.server.resp.InlineCommand;
import io.redoubt.server.resp.ProtocolException;
import java.io.PrintStream;
import java.util.List;
import java.util.function.Consumer;

/**
 * Runs commands through the unary call, and prints their replies. It keeps the selected database.
 */
final class Shell {
  enum Outcome {
    ANSWERED,
    /** The command may or may not take effect. */
    UNKNOWN,
    QUIT
  }

  private final Connection connection;
  private final boolean raw;
  private final PrintStream out;
  private final Consumer<String> complain;
  private int database;
  private boolean failed;

  Shell(
      Connection connection,
      int database,
      boolean raw,
      PrintStream out,
      Consumer<String> complain) {
    this.connection = connection;
    this.database = database;
    this.raw = raw;
    this.out = out;
    this.complain = complain;
  }

  static Result execute(StoreGrpc.StoreBlockingStub store, int database, Args args) {
    ExecuteRequest.Builder request = ExecuteRequest.newBuilder().setDatabase(database);
    args.from(0).forEach(word -> request.addArgs(Results.toByteString(word)));
    return store.execute(request.build()).getResult();
  }

  String prompt() {
    return connection.address + (database == 0 ? "" : "[" + database + "]") + "> ";
  }

  /** Whether any command so far got an error, or no reply. */
  boolean hasFailed() {
    return failed;
  }

  /** Runs a line that is quoted as for redis-cli. */
  Outcome run(Bytes line) {
    try {
      List<Bytes> words = InlineCommand.split(line);
      return words.isEmpty() ? Outcome.ANSWERED : run(Args.of(words));
    } catch (ProtocolException unbalanced) {
      return print(refusal("ERR unbalanced quotes; the line was not sent"), false);
    }
  }

  Outcome run(Args args) {
    Bytes name = args.get(0);
    if (name.is("quit") || name.is("exit")) {
      return Outcome.QUIT;
    }
    if (name.is("select")) {
      return print(select(args), false);
    }
    if (name.is("auth") || name.is("hello")) {
      // The node's own error would repeat the password.
      return print(refusal("ERR the shell logs in when it starts; set REDOUBT_PASSWORD"), false);
    }
    try {
      return print(execute(connection.store(), database, args), givesText(args));
    } catch (StatusRuntimeException e) {
      failed = true;
      complain.accept("the command may or may not have run: " + connection.explain(e.getStatus()));
      // The next command dials again at once, whatever pause gRPC had in mind.
      connection.close();
      return Outcome.UNKNOWN;
    }
  }

  private Result select(Args args) {
    try {
      if (args.size() != 2) {
        throw CommandException.wrongArity("select");
      }
      database = Parse.database(args.get(1));
      return Results.toResult(Reply.OK);
    } catch (CommandException refusal) {
      return Results.toResult(refusal.reply());
    }
  }

  private Outcome print(Result result, boolean isText) {
    boolean isError = result.hasError() || result.hasNotApplied() || result.hasOutcomeUnknown();
    failed |= isError;
    if (!raw) {
      out.writeBytes(
          (isText && result.hasBulk() ? ReplyStyle.text(result) : ReplyStyle.formatted(result))
              .getBytes(UTF_8));
    } else if (isError) {
      // A script must not take it for a value.
      complain.accept(ReplyStyle.word(result));
    } else {
      ReplyStyle.writeRaw(result, out);
    }
    // This flushes. It is true once the reader of a pipe has gone.
    if (out.checkError()) {
      failed = true;
      return Outcome.QUIT;
    }
    return result.hasOutcomeUnknown() ? Outcome.UNKNOWN : Outcome.ANSWERED;
  }

  private static boolean givesText(Args args) {
    return args.get(0).is("info")
        || (args.get(0).is("cluster")
            && args.size() == 2
            && (args.get(1).is("info") || args.get(1).is("nodes")));
  }

  private static Result refusal(String error) {
    return Result.newBuilder().setError(error).build();
  }
}
