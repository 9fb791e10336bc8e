package io.redoubt.server.cli;

import io.redoubt.server.cluster.StartupException;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

/** The entry point. A mistake that the user can mend ends in one line and exit code 2. */
@Command(
    name = "redoubt",
    description = "A Redis-compatible store that does not lose acknowledged writes.",
    scope = ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    sortOptions = false,
    abbreviateSynopsis = true,
    usageHelpWidth = 100,
    subcommands = {
      DevCommand.class,
      ServerCommand.class,
      SecretsCommand.class,
      HealthCommand.class,
      StatusCommand.class,
      CliCommand.class,
      BackupCommand.class,
      RestoreCommand.class,
      ImportCommand.class
    })
public final class Main {
  static final int EXIT_UNHEALTHY = 1;
  static final int EXIT_REFUSED = 2;
  static final String ERROR_PREFIX = "redoubt: ";

  private Main() {}

  public static void main(String[] args) {
    NameCache.shorten();
    System.exit(commandLine().execute(args));
  }

  static CommandLine commandLine() {
    return new CommandLine(new Main())
        // A password may start with '@'.
        .setExpandAtFiles(false)
        .setParameterExceptionHandler((problem, args) -> refuseUsage(problem))
        .setExecutionExceptionHandler(
            (problem, command, parsed) -> {
              if (problem instanceof StartupException) {
                complain(command, String.valueOf(problem.getMessage()));
                return EXIT_REFUSED;
              }
              throw problem;
            });
  }

  static void complain(CommandLine command, String message) {
    command.getErr().println(ERROR_PREFIX + OneLine.of(message));
  }

  private static int refuseUsage(ParameterException problem) {
    CommandLine command = problem.getCommandLine();
    String name = command.getCommandSpec().qualifiedName();
    complain(command, problem.getMessage() + " (see '" + name + " --help')");
    return EXIT_REFUSED;
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = Main.class.getPackage().getImplementationVersion();
      return new String[] {"redoubt " + Objects.requireNonNullElse(version, "(not packaged)")};
    }
  }
}
