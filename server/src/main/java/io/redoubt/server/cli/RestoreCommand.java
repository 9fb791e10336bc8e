package io.redoubt.server.cli;

import io.redoubt.server.transfer.Nodes;
import io.redoubt.server.transfer.Progress;
import io.redoubt.server.transfer.Restore;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "restore", description = "Load a backup into a running, empty cluster.")
final class RestoreCommand extends TransferCommand {
  @SuppressWarnings("NullAway.Init") // Set by picocli.
  @Parameters(paramLabel = "FILE", description = "The backup to read.")
  Path file;

  @Option(names = "--flush", description = FLUSH)
  boolean flush;

  @Override
  int run(Nodes nodes, Progress progress) throws IOException {
    say("Restored %,d keys from %s.", new Restore(file, progress).into(nodes, flush), file);
    return 0;
  }
}
