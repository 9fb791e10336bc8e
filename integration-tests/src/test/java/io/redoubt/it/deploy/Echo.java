package io.redoubt.it.deploy;

import io.redoubt.client.Redoubt;
import io.redoubt.client.error.RedoubtException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * A client for the inside of the nodes' network. It keeps copying each {@code ask:} key to {@code
 * echo:}.
 */
final class Echo {
  /** One for each of three groups. */
  static final List<String> TAGS = List.of("{a}", "{b}", "{c}");

  private Echo() {}

  static Redoubt connect(String seed, Path secrets) throws IOException {
    return Redoubt.builder()
        .seeds(seed)
        .password(Files.readString(secrets.resolve("password")).strip())
        .tls(secrets.resolve("ca.crt"))
        .connect();
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    Instant end = Instant.now().plus(Duration.ofMinutes(15));
    try (Redoubt store = connect("n1:7379", Path.of("/secrets"))) {
      System.out.println("connected");
      while (Instant.now().isBefore(end)) {
        try {
          for (String tag : TAGS) {
            store.get("ask:" + tag).ifPresent(word -> store.set("echo:" + tag, word));
          }
        } catch (RedoubtException e) {
          System.out.println(e);
        }
        Thread.sleep(300);
      }
    }
  }
}
