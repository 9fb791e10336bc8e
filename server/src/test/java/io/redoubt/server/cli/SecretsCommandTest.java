package io.redoubt.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.server.tls.Tls;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SecretsCommandTest {
  /** In the order in which they are written. */
  private static final List<String> FILES =
      List.of("ca.key", "ca.crt", "node.key", "node.crt", "secrets.conf", "password");

  @TempDir Path directory;

  @Test
  void privateFilesArePrivateAndASecondRunChangesNothing() throws IOException {
    String output = run(0, "--hosts", "n1, N2,::1");
    Map<String, String> first = contents();
    assertThat(output).doesNotContain(first.get("password"));
    for (String name : List.of("ca.key", "node.key", "secrets.conf", "password")) {
      assertThat(Files.getPosixFilePermissions(directory.resolve(name)))
          .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }
    assertThat(run(0, "--hosts", "n2,0:0:0:0:0:0:0:1")).contains("already");
    assertThat(contents()).isEqualTo(first);
  }

  @Test
  void aRunInterruptedAtAnyFileIsCompletedByTheNext() throws IOException {
    run(0);
    for (int done = 0; done < FILES.size(); done++) {
      for (String name : FILES.subList(done, FILES.size())) {
        Files.delete(directory.resolve(name));
      }
      Files.writeString(directory.resolve("." + FILES.get(done) + ".tmp"), "half");
      run(0);
      assertEverythingFits();
    }
  }

  @Test
  void renewalReplacesOnlyTheCertificate() throws IOException {
    run(0, "--hosts", "n1");
    Map<String, String> before = contents();
    assertThat(run(2, "--hosts", "n1,n2")).contains("does not name n2", "--renew");
    run(0, "--hosts", "n1,n2", "--renew");
    run(0, "--renew");
    run(0, "--hosts", "n2");
    assertEverythingFits();
    Map<String, String> after = contents();
    assertThat(after.remove("node.crt")).isNotEqualTo(before.remove("node.crt"));
    assertThat(after).isEqualTo(before);

    Files.delete(directory.resolve("ca.key"));
    run(0);
    assertThat(run(2, "--renew")).contains("ca.key does not exist");
  }

  @Test
  void aChosenPasswordIsKept() throws IOException {
    Files.writeString(directory.resolve("password"), "a \"b\" \\n #c\r\n");
    run(0);
    assertThat(configuredPassword()).isEqualTo("a \"b\" \\n #c");
  }

  @Test
  void aBadHostIsRefused() {
    assertThat(run(2, "--hosts", "n1:7379")).contains("'n1:7379' is not a host name");
    assertThat(directory).isEmptyDirectory();
  }

  private void assertEverythingFits() {
    assertThat(directory.resolve("password")).hasContent(configuredPassword());
    Tls tls =
        Tls.load(
            directory.resolve("node.crt"),
            directory.resolve("node.key"),
            directory.resolve("ca.crt"),
            true);
    assertThat(tls.expiry()).isAfter(Instant.now());
  }

  private String configuredPassword() {
    return ConfigFile.read(directory.resolve("secrets.conf")).get(0).value();
  }

  private Map<String, String> contents() throws IOException {
    Map<String, String> contents = new TreeMap<>();
    for (String name : FILES) {
      contents.put(name, Files.readString(directory.resolve(name)));
    }
    return contents;
  }

  private String run(int exitCode, String... options) {
    StringWriter output = new StringWriter();
    PrintWriter writer = new PrintWriter(output);
    String[] arguments =
        Stream.concat(Stream.of("secrets", directory.toString()), Stream.of(options))
            .toArray(String[]::new);
    int actual = Main.commandLine().setOut(writer).setErr(writer).execute(arguments);
    assertThat(actual).as(output.toString()).isEqualTo(exitCode);
    return output.toString();
  }
}
