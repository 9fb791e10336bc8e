package io.redoubt.server.cli;

import io.redoubt.server.cluster.StartupException;
import io.redoubt.server.transfer.Import;
import io.redoubt.server.transfer.Nodes;
import io.redoubt.server.transfer.Omissions;
import io.redoubt.server.transfer.Progress;
import io.redoubt.server.transfer.Source;
import java.io.File;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "import", description = "Copy a running Redis into a running, empty cluster.")
final class ImportCommand extends TransferCommand {
  private static final int EXIT_INCOMPLETE = 4;

  @Parameters(paramLabel = "URL", description = "redis://[USER@]HOST[:PORT], or rediss:// for TLS.")
  String url = "";

  @Option(
      names = "--source-password",
      paramLabel = "PASSWORD",
      description = "Redis's password. REDOUBT_SOURCE_PASSWORD keeps it off the command line.")
  @Nullable String sourcePassword;

  @Option(
      names = "--source-cacert",
      paramLabel = "FILE",
      converter = Values.Location.class,
      description =
          "For rediss, the authority that signed Redis's certificate (default: the JDK's).")
  @Nullable Path sourceCacert;

  @Option(names = "--flush", description = FLUSH)
  boolean flush;

  @Override
  int run(Nodes nodes, Progress progress) {
    Omissions omissions = new Omissions();
    File cacert = sourceCacert == null ? null : sourceCacert.toFile();
    try (Source source = Source.connect(checkedUrl(), sourcePassword, cacert)) {
      say("Imported %,d keys.", new Import(source, progress, omissions).into(nodes, flush));
    }
    say("An import is not one instant: writes to Redis while it ran may be missing.");
    say("Geo sets are only sorted sets here, and clients must load their scripts again.");
    omissions.lines().forEach(line -> say("Not carried over: %s", line));
    return omissions.lines().isEmpty() ? 0 : EXIT_INCOMPLETE;
  }

  /** No message repeats the URL, which may hold a password by mistake. */
  private URI checkedUrl() {
    try {
      if (url.matches("rediss?://([^:@/]+@)?[^@/?#]+/?")) {
        URI parsed = new URI(url).parseServerAuthority();
        if (parsed.getPort() <= Character.MAX_VALUE) {
          return parsed;
        }
      }
    } catch (URISyntaxException e) {
      // Refused below, like any other form.
    }
    throw new StartupException(
        "the source must be redis://[USER@]HOST[:PORT] or rediss://..., with no database;"
            + " give a password in REDOUBT_SOURCE_PASSWORD");
  }
}
