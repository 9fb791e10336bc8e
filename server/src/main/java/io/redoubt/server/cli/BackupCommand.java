package io.redoubt.server.cli;

import io.redoubt.server.transfer.Backup;
import io.redoubt.server.transfer.Nodes;
import io.redoubt.server.transfer.Progress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "backup",
    description = "Save a running cluster's data, as of one instant, to a file.")
final class BackupCommand extends TransferCommand {
  @SuppressWarnings("NullAway.Init") // Set by picocli.
  @Parameters(paramLabel = "FILE", description = "The file to write.")
  Path file;

  @Option(names = "--overwrite", description = "Replace the file if it exists.")
  boolean overwrite;

  @Override
  int run(Nodes nodes, Progress progress) throws IOException {
    long keys = new Backup(nodes, progress).writeTo(file, overwrite);
    say("Saved %,d keys to %s (%,d bytes).", keys, file, Files.size(file));
    return 0;
  }
}
