package io.redoubt.server.cli;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.net.HostAndPort;
import io.grpc.ChannelCredentials;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.TlsChannelCredentials;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.stub.MetadataUtils;
import io.redoubt.proto.auth.ClientTls;
import io.redoubt.proto.auth.PasswordHeader;
import io.redoubt.proto.v1.StoreGrpc;
import io.redoubt.server.cluster.StartupException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/**
 * The options by which a command reaches a running cluster, and the channels that it has opened. A
 * command mixes this in, and calls {@link Settings#fillIn} before it asks for a channel.
 */
final class Connection implements AutoCloseable {
  @Option(
      names = "--address",
      paramLabel = "HOST:PORT",
      converter = Values.Address.class,
      description = "Any node's gRPC address (default: 127.0.0.1:7379).")
  HostAndPort address =
      HostAndPort.fromParts(
          ServerOptions.LOOPBACK, ServerOptions.DEFAULT_PORT + ServerOptions.GRPC_PORT_OFFSET);

  @Option(
      names = "--password",
      paramLabel = "PASSWORD",
      description = "The cluster's password. REDOUBT_PASSWORD keeps it off the command line.")
  @Nullable String password;

  @Option(
      names = "--password-file",
      paramLabel = "FILE",
      converter = Values.Location.class,
      description = "A file that holds the password. --password wins over it.")
  @Nullable Path passwordFile;

  @Option(
      names = "--tls",
      converter = Switch.class,
      description = "Use TLS, and trust the system's CAs.")
  boolean tls;

  @Option(
      names = "--cacert",
      paramLabel = "FILE",
      converter = Values.Location.class,
      description = "Use TLS, and trust only the CAs in this PEM file.")
  @Nullable Path caFile;

  private final Map<HostAndPort, ManagedChannel> channels = new ConcurrentHashMap<>();

  /** Calls the node at {@code --address}, with no deadline. */
  StoreGrpc.StoreBlockingStub store() {
    return StoreGrpc.newBlockingStub(channel());
  }

  /** The channel to {@code --address}. Its calls carry the password. */
  ManagedChannel channel() {
    return channel(address);
  }

  /** The same for any node. */
  ManagedChannel channel(HostAndPort node) {
    return channels.computeIfAbsent(node, this::open);
  }

  /** One line on why a call to {@code --address} failed. */
  String explain(Status status) {
    if (status.getCode() == Status.Code.UNAUTHENTICATED) {
      return address + (password == null ? " needs --password" : " refused the password");
    }
    Optional<String> tlsTrouble = ClientTls.diagnose(status);
    if (tlsTrouble.isPresent()) {
      return "no answer from %s: %s; check --tls and --cacert".formatted(address, tlsTrouble.get());
    }
    Throwable cause = status.getCause();
    return "no answer from %s (%s); is that the gRPC port of a running node?"
        .formatted(
            address,
            cause != null && cause.getMessage() != null
                ? cause.getMessage()
                : status.getDescription());
  }

  @Override
  public void close() {
    channels.values().forEach(ManagedChannel::shutdownNow);
    channels.clear();
  }

  private ManagedChannel open(HostAndPort node) {
    if (password == null && passwordFile != null) {
      password = readPassword(passwordFile);
    }
    Metadata headers = password == null ? new Metadata() : PasswordHeader.headersFor(password);
    return NettyChannelBuilder.forAddress(
            new InetSocketAddress(node.getHost(), node.getPort()), credentials())
        .intercept(MetadataUtils.newAttachHeadersInterceptor(headers))
        .maxInboundMessageSize(Integer.MAX_VALUE)
        // So that a node which freezes in a long call is an error, not a hang.
        .keepAliveTime(10, SECONDS)
        .keepAliveTimeout(20, SECONDS)
        .build();
  }

  private static String readPassword(Path file) {
    try {
      return SecretsCommand.chosenPassword(file);
    } catch (IOException e) {
      throw new StartupException("Cannot read --password-file: " + e, e);
    }
  }

  private ChannelCredentials credentials() {
    if (caFile == null) {
      return tls ? TlsChannelCredentials.create() : InsecureChannelCredentials.create();
    }
    try {
      return ClientTls.trusting(caFile);
    } catch (IOException e) {
      throw new StartupException("--cacert " + e.getMessage(), e);
    }
  }

  /** Lets a variable stand for an option that takes no value. */
  static final class Switch implements ITypeConverter<Boolean> {
    @Override
    public Boolean convert(String text) {
      return switch (text.toLowerCase(Locale.ROOT)) {
        case "yes", "true", "1" -> true;
        case "no", "false", "0" -> false;
        default -> throw new TypeConversionException("expected yes or no, not '" + text + "'");
      };
    }
  }
}
