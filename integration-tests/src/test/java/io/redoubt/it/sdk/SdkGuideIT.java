package io.redoubt.it.sdk;

import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.it.harness.Cluster;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles and runs the example of docs/sdk.md, and compares what it prints with the page. */
class SdkGuideIT {
  private static final String ADDRESS = "localhost:7379";

  @Test
  void theExamplePrintsWhatThePageSays(@TempDir Path scratch) throws IOException {
    Guide guide = new Guide("sdk.md");
    String example = guide.blocks("java").get(0);
    assertThat(example).contains(ADDRESS);
    try (Cluster cluster = Cluster.builder().nodes(1).start()) {
      String output = Guide.run(example.replace(ADDRESS, cluster.node(0).grpcAddress()), scratch);
      assertThat(output.lines()).containsSubsequence(guide.blocks("text").get(0).lines().toList());
    }
  }
}
