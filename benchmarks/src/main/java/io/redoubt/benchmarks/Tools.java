package io.redoubt.benchmarks;

import io.redoubt.it.harness.Checkout;
import io.redoubt.it.harness.Child;
import io.redoubt.it.harness.Programs;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where the programs are, and how to run Redoubt. Remembers the versions that were used. */
final class Tools {
  @Option(
      names = "--redis-bin",
      paramLabel = "DIR",
      description = "Holds redis-server and redis-benchmark, if the PATH does not.")
  private @Nullable String redisDirectory;

  @Option(
      names = "--valkey-bin",
      paramLabel = "DIR",
      description = "Holds valkey-server, if the PATH does not.")
  private @Nullable String valkeyDirectory;

  @Option(
      names = "--etcd-bin",
      paramLabel = "DIR",
      description = "Holds etcd, if the PATH does not.")
  private @Nullable String etcdDirectory;

  @Option(names = "--java-opts", description = "JAVA_OPTS for Redoubt's nodes.")
  String javaOptions = "-Xmx2g";

  private final Map<Path, String> versions = new LinkedHashMap<>();

  /** A program is not installed. The message says what to do about it. */
  static final class MissingException extends RuntimeException {
    private static final long serialVersionUID = 1;

    MissingException(String message) {
      super(message);
    }
  }

  Path redis(String program) {
    return find(
        program,
        redisDirectory,
        "install conda-forge's or Debian's redis-server package, or give --redis-bin");
  }

  Path valkey() {
    return find(
        "valkey-server",
        valkeyDirectory,
        "install conda-forge's valkey-server package, or give --valkey-bin");
  }

  Path etcd() {
    return find("etcd", etcdDirectory, "install Debian's etcd-server package, or give --etcd-bin");
  }

  /** The names of the jars that hold these classes give their versions. */
  void noteLibraries(Class<?>... members) {
    for (Class<?> member : members) {
      Path jar = Path.of(member.getProtectionDomain().getCodeSource().getLocation().getPath());
      versions.put(jar, jar.getFileName().toString());
    }
  }

  Collection<String> versions() {
    noteVersion(Checkout.launcher());
    return List.copyOf(versions.values());
  }

  private Path find(String name, @Nullable String directory, String advice) {
    Path program =
        Programs.find(name, directory)
            .orElseThrow(() -> new MissingException(name + " was not found: " + advice));
    noteVersion(program);
    return program;
  }

  private void noteVersion(Path program) {
    versions.computeIfAbsent(
        program, p -> Child.run(p.toString(), "--version").lines().findFirst().orElseThrow());
  }
}
