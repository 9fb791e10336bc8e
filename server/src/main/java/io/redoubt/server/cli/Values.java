package io.redoubt.server.cli;

import com.google.common.net.HostAndPort;
import io.redoubt.proto.wire.Invocation;
import io.redoubt.server.cluster.MemorySizes;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** The kinds of value that options take. Each converter's complaint says what it wants. */
final class Values {
  static final int MAX_PORT = 65_535;

  private Values() {}

  private static TypeConversionException expected(String what, String text) {
    return new TypeConversionException("expected " + what + ", not '" + text + "'");
  }

  private static int between(int least, int most, String text) {
    long number = text.matches("\\d{1,18}") ? Long.parseLong(text) : -1;
    if (number < least || number > most) {
      throw expected("a number from " + least + " to " + most, text);
    }
    return (int) number;
  }

  private static HostAndPort address(String text) {
    if (!text.matches("([\\w.-]+|\\[[\\p{XDigit}.]*:[\\p{XDigit}.]*:[\\p{XDigit}:.]*]):\\d+")) {
      throw expected("HOST:PORT", text);
    }
    int colon = text.lastIndexOf(':');
    int port = between(1, MAX_PORT, text.substring(colon + 1));
    return HostAndPort.fromParts(text.substring(0, colon), port);
  }

  static final class Port implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      return between(1, MAX_PORT, text);
    }
  }

  /** Of groups, replicas or nodes. */
  static final class Count implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      return between(1, 64, text);
    }
  }

  static final class Database implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      return between(0, Invocation.DATABASES - 1, text);
    }
  }

  static final class Positive implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      return between(1, Integer.MAX_VALUE, text);
    }
  }

  static final class Id implements ITypeConverter<String> {
    @Override
    public String convert(String text) {
      if (!text.matches("[\\w-]{1,64}")) {
        throw expected("an id of 1 to 64 letters, digits, '-' and '_'", text);
      }
      return text;
    }
  }

  static final class Location implements ITypeConverter<Path> {
    @Override
    public Path convert(String text) {
      if (text.isBlank() || text.indexOf('\0') >= 0) {
        throw expected("a path", text);
      }
      return Path.of(text);
    }
  }

  static final class Address implements ITypeConverter<HostAndPort> {
    @Override
    public HostAndPort convert(String text) {
      return address(text);
    }
  }

  static final class Interface implements ITypeConverter<InetAddress> {
    @Override
    public InetAddress convert(String text) {
      if (!text.matches("\\S+")) {
        throw expected("one IP address or host name", text);
      }
      try {
        return InetAddress.getByName(text);
      } catch (UnknownHostException e) {
        throw expected("an IP address or a known host name", text);
      }
    }
  }

  /** The founding nodes. A type of its own, since picocli would take a bare map apart. */
  record Peers(Map<String, HostAndPort> byId) {}

  static final class PeerList implements ITypeConverter<Peers> {
    @Override
    public Peers convert(String text) {
      Map<String, HostAndPort> peers = new LinkedHashMap<>();
      for (String peer : text.split(",", -1)) {
        String[] sides = peer.split("=", 2);
        if (sides.length != 2) {
          throw expected("ID=HOST:PORT", peer);
        }
        String id = new Id().convert(sides[0].strip());
        HostAndPort address = address(sides[1].strip());
        if (peers.containsKey(id) || peers.containsValue(address)) {
          throw new TypeConversionException(
              (peers.containsKey(id) ? id : address) + " is listed twice");
        }
        peers.put(id, address);
      }
      return new Peers(Collections.unmodifiableMap(peers));
    }
  }

  static final class Size implements ITypeConverter<Long> {
    @Override
    public Long convert(String text) {
      return MemorySizes.parse(text).orElseThrow(() -> expected("a size such as 64mb", text));
    }
  }

  static final class Timeout implements ITypeConverter<Duration> {
    private static final Pattern FORM =
        Pattern.compile("(\\d{1,9}) ?(ms|s|m)", Pattern.CASE_INSENSITIVE);

    @Override
    public Duration convert(String text) {
      Matcher form = FORM.matcher(text);
      if (form.matches()) {
        long amount = Long.parseLong(form.group(1));
        Duration time =
            switch (form.group(2).toLowerCase(Locale.ROOT)) {
              case "ms" -> Duration.ofMillis(amount);
              case "s" -> Duration.ofSeconds(amount);
              default -> Duration.ofMinutes(amount);
            };
        if (!time.isZero() && time.compareTo(Duration.ofHours(1)) <= 0) {
          return time;
        }
      }
      throw expected("a time from 1ms to 60m, such as 500ms or 10s", text);
    }
  }

  /** How a leader makes sure that it still leads before it answers a read. */
  enum ReadMode {
    LEASE,
    QUORUM
  }

  static final class ReadModeName implements ITypeConverter<ReadMode> {
    @Override
    public ReadMode convert(String text) {
      return switch (text.toLowerCase(Locale.ROOT)) {
        case "lease" -> ReadMode.LEASE;
        case "quorum" -> ReadMode.QUORUM;
        default -> throw expected("lease or quorum", text);
      };
    }
  }

  static final class LogLevelName implements ITypeConverter<LogLevel> {
    @Override
    public LogLevel convert(String text) {
      return switch (text.toLowerCase(Locale.ROOT)) {
        case "debug" -> LogLevel.DEBUG;
        case "verbose" -> LogLevel.VERBOSE;
        case "notice", "info" -> LogLevel.NOTICE;
        case "warning", "warn" -> LogLevel.WARNING;
        default -> throw expected("debug, verbose, notice or warning", text);
      };
    }
  }
}
