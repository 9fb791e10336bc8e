package io.redoubt.server.transfer;

import com.google.common.base.Splitter;
import io.redoubt.proto.wire.Invocation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import redis.clients.jedis.exceptions.JedisDataException;

/** Copies a running Redis, and notes what has no place in Redoubt. It only reads the source. */
public final class Import {
  private final Source source;
  private final Progress progress;
  private final Omissions omissions;

  private record Database(int number, long keys, boolean hasFieldDeadlines) {}

  public Import(Source source, Progress progress, Omissions omissions) {
    this.source = source;
    this.progress = progress;
    this.omissions = omissions;
  }

  /** Gives the number of keys copied. */
  public long into(Nodes nodes, boolean flush) {
    Map<String, String> info = source.info();
    requireStandaloneRedis(info);
    List<Database> databases = databasesIn(info);
    noteNames("function libraries", "FUNCTION", "LIST", it -> Source.text(((List<?>) it).get(1)));
    noteNames("ACL users", "ACL", "USERS", it -> Source.text(it).replaceFirst("^default$", ""));
    try (Loader loader = new Loader(nodes, progress)) {
      loader.requireEmpty(flush);
      progress.begin("Importing", databases.stream().mapToLong(Database::keys).sum(), "keys");
      for (Database it : databases) {
        new KeyReader(source, it.number(), it.hasFieldDeadlines(), omissions, loader::add)
            .readAll();
      }
      loader.finish();
    }
    return progress.end();
  }

  private static void requireStandaloneRedis(Map<String, String> info) {
    if (info.containsKey("redoubt_version")) {
      throw new TransferException("the source is a Redoubt node; use backup and restore");
    }
    if (!info.getOrDefault("redis_mode", "standalone").equals("standalone")
        || "1".equals(info.get("cluster_enabled"))) {
      throw new TransferException(
          "the source is a node of a Redis Cluster, or a Sentinel; import needs a standalone Redis");
    }
    if (info.getOrDefault("redis_version", "0.").matches("[0-6]\\..*")) {
      throw new TransferException("import needs Redis 7 or later");
    }
  }

  private List<Database> databasesIn(Map<String, String> info) {
    List<Database> databases = new ArrayList<>();
    for (Map.Entry<String, String> field : new TreeMap<>(info).entrySet()) {
      if (field.getKey().matches("db\\d+")) {
        int number = Integer.parseInt(field.getKey().substring("db".length()));
        var counts = Splitter.on(',').withKeyValueSeparator('=').split(field.getValue());
        long keys = Long.parseLong(counts.getOrDefault("keys", "0"));
        if (number < Invocation.DATABASES) {
          databases.add(
              new Database(number, keys, !counts.getOrDefault("subexpiry", "0").equals("0")));
        } else {
          omissions.add("databases past 15", field.getKey() + " with " + keys + " keys");
        }
      }
    }
    return databases;
  }

  /** Notes each item that a command lists, unless its name is empty. */
  private void noteNames(
      String kind, String command, String subcommand, Function<Object, String> nameOf) {
    try {
      ((List<?>) source.call(command, subcommand))
          .stream()
              .map(nameOf)
              .filter(name -> !name.isEmpty())
              .forEach(name -> omissions.add(kind, name));
    } catch (JedisDataException refused) {
      omissions.add("what the source refused to list, if it has any", kind);
    }
  }
}
