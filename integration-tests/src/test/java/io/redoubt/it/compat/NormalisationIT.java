package io.redoubt.it.compat;

import static org.junit.jupiter.api.Assertions.assertAll;

import io.redoubt.it.compat.RandomCommands.Keys;
import io.redoubt.it.harness.RedisServer;
import org.junit.jupiter.api.Test;

/** Two Redis processes hash and pick differently. No script may be able to tell them apart. */
class NormalisationIT {
  @Test
  void redisMatchesAnotherRedis() {
    try (RedisServer one = Reference.start();
        RedisServer other = Reference.start()) {
      assertAll(
          RandomCommands.chosenScripts(Keys.FREE)
              .map(
                  script ->
                      () -> Probe.run(script, one.connect()).assertRepeatedBy(other.connect())));
    }
  }
}
