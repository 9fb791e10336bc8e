package io.redoubt.it.sdk;

import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.it.harness.Cluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.ClassOrderer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestClassOrder;
import org.junit.jupiter.api.io.TempDir;

/** The SDK's locks, on three clusters of one node each. The first has three groups. */
@TestClassOrder(ClassOrderer.OrderAnnotation.class)
class SdkLocksIT {
  private static List<Cluster> clusters;

  @BeforeAll
  static void start() {
    clusters =
        IntStream.of(3, 1, 1)
            .parallel()
            .mapToObj(groups -> Cluster.builder().nodes(1).groups(groups).start())
            .toList();
  }

  @AfterAll
  static void stop() {
    clusters.forEach(Cluster::close);
  }

  @Nested
  class Acquiring extends AcquireCases {
    Acquiring() {
      super(clusters.get(0));
    }
  }

  @Nested
  class Holding extends HoldCases {
    Holding() {
      super(clusters.get(0));
    }
  }

  @Nested
  class Kinds extends LockKindCases {
    Kinds() {
      super(clusters.get(0));
    }
  }

  /** Last, since it kills the clusters. */
  @Nested
  @Order(Integer.MAX_VALUE)
  class Redlocks extends RedlockCases {
    Redlocks() {
      super(clusters);
    }
  }

  @Test
  void theGuidesExamplesPrintWhatTheySay(@TempDir Path scratch) throws IOException {
    Guide guide = new Guide("locks.md");
    String examples = String.join("} {", guide.blocks("java"));
    String source =
        """
        import io.redoubt.client.*;
        import io.redoubt.client.error.*;
        import java.time.Duration;
        import java.util.*;
        import java.util.concurrent.*;
        import java.util.concurrent.locks.Lock;

        public class Example {
          static Redoubt store = Redoubt.connect("localhost:7379");

          public static void main(String[] args) { { %s } }
        }
        """
            .formatted(examples);
    for (int i = 0; i < clusters.size(); i++) {
      source = source.replace("localhost:" + (7379 + i), clusters.get(i).node(0).grpcAddress());
    }
    List<String> promised =
        examples
            .lines()
            .filter(line -> line.contains("// Prints: "))
            .map(line -> line.replaceAll(".*// Prints: ", ""))
            .toList();
    assertThat(Guide.run(source, scratch).lines()).containsSubsequence(promised);
  }
}
