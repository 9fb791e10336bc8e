package io.redoubt.client;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

import com.google.common.net.HostAndPort;
import io.grpc.ChannelCredentials;
import io.grpc.InsecureChannelCredentials;
import io.grpc.TlsChannelCredentials;
import io.redoubt.client.internal.lease.Site;
import io.redoubt.client.internal.lease.Target;
import io.redoubt.client.internal.stream.Dispatcher;
import io.redoubt.proto.auth.ClientTls;
import io.redoubt.proto.wire.Invocation;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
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
  private static final int MAX_LOCKS_AT_ONCE = 1024;

  final Site site;

  private Redoubt(Dispatcher dispatcher) {
    super(dispatcher, null, Codec.TEXT, Codec.TEXT);
    this.site = new Site(dispatcher);
  }

  /** Connects with default settings; see {@link Builder#seeds} and {@link Builder#connect}. */
  public static Redoubt connect(String... seeds) {
    return builder().seeds(seeds).connect();
  }

  public static Builder builder() {
    return new Builder();
  }

  /** A lock with one holder at a time. Waiters are served in order. */
  public DistributedLock lock(String name) {
    return DistributedLock.of(Target.of(site, name));
  }

  public DistributedReadWriteLock readWriteLock(String name) {
    return new DistributedReadWriteLock(site, name);
  }

  /** A lock that {@code permits} may hold at once. All its users must give the same number. */
  public DistributedLock semaphore(String name, int permits) {
    return semaphore(name, permits, 1);
  }

  /** The same semaphore, of whose permits each hold takes {@code taken}, all or none. */
  public DistributedLock semaphore(String name, int permits, int taken) {
    checkArgument(
        taken > 0 && taken <= permits, "a hold cannot take %s of %s permits", taken, permits);
    return DistributedLock.of(Target.of(site, name, "LIMIT", "" + permits, "PERMITS", "" + taken));
  }

  /**
   * Up to 1,024 locks as one: all are held, or none. They are taken in order of name, so such calls
   * cannot deadlock. The one fencing token rises for each of the names.
   */
  public DistributedLock multiLock(String... names) {
    checkArgument(
        names.length > 0 && names.length <= MAX_LOCKS_AT_ONCE,
        "give 1 to %s names, not %s",
        MAX_LOCKS_AT_ONCE,
        names.length);
    return DistributedLock.of(
        Arrays.stream(names)
            .map(name -> Target.of(site, name))
            .distinct()
            .sorted(Comparator.comparing(Target::name))
            .toArray(Target[]::new));
  }

  public Election election(String name) {
    return new Election(site, locks(), name);
  }

  /** Lists locks, and forces them free. */
  public Locks locks() {
    return new Locks(awaitable.sender);
  }

  /**
   * Releases its locks and ends its blocking pops, waiting up to 2 s for each of the two, and ends
   * the client and all its forms. It waits for no other replies: a command that has none yet fails
   * as not applied or, if it is a write that has been sent, with an unknown outcome.
   */
  @Override
  public void close() {
    site.close();
  }

  /** The settings of a client. Only the seeds have no default. */
  public static final class Builder {
    private static final int DEFAULT_PORT = 7379;
    private static final Duration LONGEST_TIMEOUT = Duration.ofDays(1);

    private Set<HostAndPort> seeds = Set.of();
    private @Nullable String password;
    private ChannelCredentials security = InsecureChannelCredentials.create();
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

    /** Uses TLS. A node's certificate must name its host, and be from a CA that the JVM trusts. */
    public Builder tls() {
      security = TlsChannelCredentials.create();
      return this;
    }

    /**
     * The same, but trusts only the CAs in a PEM file.
     *
     * @throws IllegalArgumentException if the file cannot be read, or holds no certificate
     */
    public Builder tls(Path caFile) {
      try {
        security = ClientTls.trusting(caFile);
        return this;
      } catch (IOException e) {
        throw new IllegalArgumentException("the CA file " + e.getMessage(), e);
      }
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
     * @throws io.redoubt.client.error.UnreachableException if none does, or TLS fails
     * @throws io.redoubt.client.error.WrongPasswordException if the password is missing or wrong
     */
    public Redoubt connect() {
      return new Redoubt(new Dispatcher(settings()));
    }

    Dispatcher.Settings settings() {
      checkArgument(!seeds.isEmpty(), "give at least one seed, such as localhost:7379");
      return new Dispatcher.Settings(
          seeds, password, security, database, timeout, maxInFlight, maxInFlightBytes);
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
