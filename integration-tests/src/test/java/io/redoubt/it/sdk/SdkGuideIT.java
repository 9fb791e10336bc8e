package io.redoubt.it.sdk;

import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.it.harness.Checkout;
import io.redoubt.it.harness.Child;
import io.redoubt.it.harness.Cluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles and runs the example of docs/sdk.md, and compares what it prints with the page. */
class SdkGuideIT {
  private static final String ADDRESS = "localhost:7379";

  @Test
  void theExamplePrintsWhatThePageSays(@TempDir Path scratch) throws IOException {
    String page = Files.readString(Checkout.root().resolve("docs/sdk.md"));
    assertThat(firstBlock(page, "java")).contains(ADDRESS);
    try (Cluster cluster = Cluster.builder().nodes(1).start()) {
      String source = firstBlock(page, "java").replace(ADDRESS, cluster.node(0).grpcAddress());
      Path file = Files.writeString(scratch.resolve("Example.java"), source);
      String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
      String output =
          Child.run(
              java,
              "-Xmx256m",
              "-XX:TieredStopAtLevel=1",
              "-cp",
              System.getProperty("java.class.path"),
              file.toString());
      assertThat(output.lines()).containsSubsequence(firstBlock(page, "text").lines().toList());
    }
  }

  private static String firstBlock(String page, String language) {
    Matcher block = Pattern.compile("```" + language + "\n(.*?)```", Pattern.DOTALL).matcher(page);
    assertThat(block.find()).isTrue();
    return block.group(1);
  }
}
