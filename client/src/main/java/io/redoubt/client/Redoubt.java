package io.redoubt.client;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

import com.google.common.net.HostAndPort;
import io.redoubt.client.internal.stream.Dispatcher;
import io.redoubt.proto.wire.Invocation;
import java.time.Duration;
import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A client of one cluster, with keys and values as UTF-8 text. Share one among all threads: it
 * packs their commands into batches, sends them straight to the leaders, and follows failovers.
 *
 * <pre>{@code
 * try (Redoubt store = Redoubt.connect("localhost:7379")) {
 *   store.set("city", "Oslo");
 *   Optional<String> city = store.get("city");
 *   CompletableFuture<Long> visits = store.async().incr("visits");
 * }
 * }</pre>
 */
public final class Redoubt extends Commands<String, String> implements AutoCloseable {
  private final Dispatcher dispatcher;

  private Redoubt(Dispatcher dispatcher) {
    super(dispatcher, Codec.TEXT, Codec.TEXT);
    this.dispatcher = dispatcher;
  }

  /** Connects with default settings; see {@link Builder#seeds} and {@link Builder#connect}. */
  public static Redoubt connect(String... seeds) {
    return builder().seeds(seeds).connect();
  }

  public static Builder builder() {
    return new Builder();
  }

  /** The same client, with keys and values as byte arrays. */
  public Commands<byte[], byte[]> bytes() {
    return with(Codec.BYTES, Codec.BYTES);
  }

  /** The same client, with keys and values of your choice. */
  public <K, V> Commands<K, V> with(Codec<K> keys, Codec<V> values) {
    return new Commands<>(dispatcher, keys, values);
  }

  /**
   * Ends the client and all its forms. It does not wait for replies: a command that has none yet
   * fails as not applied or, if it is a write that has been sent, with an unknown outcome.
   */
  @Override
  public void close() {
    dispatcher.close();
  }

  /** The settings of a client. Only the seeds have no default. */
  public static final class Builder {
    private static final int DEFAULT_PORT = 7379;
    private static final Duration LONGEST_TIMEOUT = Duration.ofDays(1);

    private Set<HostAndPort> seeds = Set.of();
    private @Nullable String password;
    private int database;
    private Duration timeout = Duration.ofSeconds(10);
    private int maxInFlight = 16_384;
    private int maxInFlightBytes = 64 << 20;

    private Builder() {}

    /** The gRPC addresses of one or more nodes, as {@code HOST:PORT}. The default port is 7379. */
    public Builder seeds(String... addresses) {
      seeds = Arrays.stream(addresses).map(Builder::parseSeed).collect(toImmutableSet());
      return this;
    }

    /** The cluster's {@code requirepass}. */
    public Builder password(String password) {
      this.password = requireNonNull(password);
      return this;
    }

    /** Which of the databases 0 to 15 to use. The default is 0. */
    public Builder database(int number) {
      checkArgument(
          number >= 0 && number < Invocation.DATABASES, "database must be 0 to 15, not %s", number);
      database = number;
      return this;
    }

    /** How long connecting may take, and each command with its retries. The default is 10 s. */
    public Builder timeout(Duration timeout) {
      checkArgument(
          timeout.compareTo(Duration.ZERO) > 0 && timeout.compareTo(LONGEST_TIMEOUT) <= 0,
          "timeout must be positive and at most a day, not %s",
          timeout);
      this.timeout = timeout;
      return this;
    }

    /** How many commands may be unanswered before a caller has to wait. The default is 16,384. */
    public Builder maxInFlight(int commands) {
      checkArgument(commands > 0, "maxInFlight must be positive, not %s", commands);
      maxInFlight = commands;
      return this;
    }

    /** The same for their size. The default is 64 MiB; a larger command travels alone. */
    public Builder maxInFlightBytes(int bytes) {
      checkArgument(bytes > 0, "maxInFlightBytes must be positive, not %s", bytes);
      maxInFlightBytes = bytes;
      return this;
    }

    /**
     * Learns the cluster's layout from the first seed that answers.
     *
     * @throws io.redoubt.client.error.UnreachableException if none does
     * @throws io.redoubt.client.error.WrongPasswordException if the password is missing or wrong
     */
    public Redoubt connect() {
      checkArgument(!seeds.isEmpty(), "give at least one seed, such as localhost:7379");
      return new Redoubt(
          new Dispatcher(
              new Dispatcher.Settings(
                  seeds, password, database, timeout, maxInFlight, maxInFlightBytes)));
    }

    private static HostAndPort parseSeed(String address) {
      checkArgument(
          address.matches("([\\w.-]+|\\[[\\p{XDigit}:.]+])(:\\d{1,5})?"),
          "a seed must be HOST:PORT, not '%s'",
          address);
      return HostAndPort.fromString(address).withDefaultPort(DEFAULT_PORT);
    }
  }
}
