package io.redoubt.server.cli;

import com.google.common.base.Splitter;
import com.google.common.net.InetAddresses;
import io.redoubt.server.cluster.StartupException;
import io.redoubt.server.tls.CertificateFiles;
import io.redoubt.server.tls.SecretsDirectory;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Writes whichever of a cluster's secrets a directory lacks. */
@Command(
    name = "secrets",
    description = "Write a password, a cluster secret and certificates, unless they exist.")
final class SecretsCommand implements Callable<Integer> {
  private static final String PASSWORD = "password";
  private static final String CONFIG = "secrets.conf";
  private static final int SECRET_BYTES = 24;
  private static final int MAX_HOST_LENGTH = 253;
  private static final Pattern HOST_NAME = Pattern.compile("(\\*\\.)?[\\w-]+(\\.[\\w-]+)*");
  private static final SecureRandom RANDOM = new SecureRandom();

  @SuppressWarnings("NullAway.Init") // Set by picocli.
  @Spec
  CommandSpec spec;

  @SuppressWarnings("NullAway.Init") // Set by picocli.
  @Parameters(
      paramLabel = "DIR",
      converter = Values.Location.class,
      description = "Where to write them.")
  Path path;

  @Option(
      names = "--hosts",
      paramLabel = "LIST",
      description =
          "The nodes' names and IP addresses, with commas between them (default: loopback).")
  String hosts = "";

  @Option(names = "--renew", description = "Replace node.crt with a new one from the same CA.")
  boolean renew;

  @Override
  public Integer call() {
    Settings.fillIn(spec, System.getenv());
    List<String> names = Splitter.on(',').trimResults().omitEmptyStrings().splitToList(hosts);
    names.forEach(SecretsCommand::checkHost);
    try (SecretsDirectory directory = new SecretsDirectory(path)) {
      CertificateFiles.complete(directory, names, renew, Instant.now());
      completePasswords(directory);
      PrintWriter out = spec.commandLine().getOut();
      directory.written().forEach(file -> out.printf("Wrote %s%n", file));
      if (directory.written().isEmpty()) {
        out.printf("%s has all its secrets already%n", path);
      }
      return 0;
    } catch (FileSystemException e) {
      throw new StartupException("Cannot write secrets to " + path + ": " + e, e);
    } catch (IOException | GeneralSecurityException e) {
      throw new StartupException(String.valueOf(e.getMessage()), e);
    }
  }

  private static void checkHost(String host) {
    boolean isName = host.length() <= MAX_HOST_LENGTH && HOST_NAME.matcher(host).matches();
    if (!isName && (host.contains("%") || !InetAddresses.isInetAddress(host))) {
      throw new StartupException(
          "--hosts: '" + host + "' is not a host name or an IP address, without a port");
    }
  }

  /** Either file gives the password to the other, so that the two agree. */
  private static void completePasswords(SecretsDirectory directory) throws IOException {
    if (!directory.has(CONFIG)) {
      String password =
          directory.has(PASSWORD) ? chosenPassword(directory.file(PASSWORD)) : newSecret();
      String quoted = password.replace("\\", "\\\\").replace("\"", "\\\"");
      directory.writePrivate(
          CONFIG, "requirepass \"%s\"\ncluster-secret \"%s\"\n".formatted(quoted, newSecret()));
    }
    if (!directory.has(PASSWORD)) {
      Path config = directory.file(CONFIG);
      Setting password =
          ConfigFile.read(config).stream()
              .filter(line -> line.name().equals("requirepass"))
              .reduce((earlier, later) -> later)
              .orElseThrow(() -> new IOException(config + " has no requirepass"));
      directory.writePrivate(PASSWORD, password.value());
    }
  }

  static String chosenPassword(Path file) throws IOException {
    String password = Files.readString(file).replace("\uFEFF", "").strip();
    if (password.lines().count() != 1) {
      throw new IOException(file + " must hold one line, the password");
    }
    return password;
  }

  private static String newSecret() {
    byte[] bytes = new byte[SECRET_BYTES];
    RANDOM.nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }
}
