package io.redoubt.it.clients;

import io.redoubt.it.harness.Cluster;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Timeout;

/** Redis clients, good and bad, on one cluster with a password and small heaps. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ClientsIT {
  static final String PASSWORD = "open-sesame";
  static final int HEAP_MEGABYTES = 256;

  private static Cluster cluster;

  @BeforeAll
  static void start() {
    cluster =
        Cluster.builder()
            .password(PASSWORD)
            .javaOptions("-Xmx" + HEAP_MEGABYTES + "m -XX:TieredStopAtLevel=1")
            .start();
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Nested
  class Libraries extends LibraryCases {
    Libraries() {
      super(cluster);
    }
  }

  @Nested
  class PubSub extends PubSubCases {
    PubSub() {
      super(cluster);
    }
  }

  @Nested
  class Tools extends ToolCases {
    Tools() {
      super(cluster);
    }
  }

  @Nested
  class SameAsRedis extends SameAsRedisCases {
    SameAsRedis() {
      super(cluster.node(1));
    }
  }

  @Nested
  class UnrulyClients extends UnrulyClientCases {
    UnrulyClients() {
      super(cluster);
    }
  }
}
