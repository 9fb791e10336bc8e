package io.redoubt.it.harness;

import static org.awaitility.Awaitility.await;

import io.redoubt.client.Redoubt;
import io.redoubt.client.error.UnreachableException;
import java.time.Duration;
import java.util.Objects;

/** For SDK clients whose timeout is short. */
public final class Patiently {
  private Patiently() {}

  /** The timeout also limits connecting, which a cold JVM on a busy machine may exceed. */
  public static Redoubt connect(Redoubt.Builder sdk) {
    return await()
        .pollDelay(Duration.ZERO)
        .atMost(Poll.PATIENCE)
        .ignoreException(UnreachableException.class)
        .until(sdk::connect, Objects::nonNull);
  }
}
