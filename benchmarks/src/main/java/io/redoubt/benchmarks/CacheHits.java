package io.redoubt.benchmarks;

import com.google.common.util.concurrent.RateLimiter;
import io.redoubt.benchmarks.Row.Unit;
import io.redoubt.it.harness.Resp;
import io.redoubt.it.harness.RespClient;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The hit rate of a lone server under {@code allkeys-lru}, for a client that sets each key it
 * misses.
 *
 * <p>Both servers get the same requests and hold the same number of keys, so only their choice of
 * victims differs. Keys cost them different amounts, so {@code maxmemory} is steered by DBSIZE.
 */
final class CacheHits implements Row.Trial {
  static final double SKEW = 0.99;

  private static final int CACHED_KEYS = Data.KEYS.size() / 5;
  private static final double MAX_SHARE_DIFFERENCE = 0.01;

  /** Steering settles as long as a key really costs more than half of this. */
  private static final int ROUGH_KEY_BYTES = 150;

  /** Redis notes a key's last use in whole seconds, so a faster load would handicap it. */
  private static final int REQUESTS_PER_SECOND = 10_000;

  private static final int PIPELINE = 100;
  private static final int WARM_UP_SECONDS = 15;
  private static final int MEASURED_SECONDS = 20;

  private record Outcome(double hitShare, double cachedShare) {
    Sample sample() {
      return new Sample(100 * hitShare, Unit.PERCENT.show(100 * cachedShare) + " of keys cached");
    }
  }

  @Override
  public Row.Result run(Row row, Method method, Stage stage) {
    Tools tools = stage.clear();
    Outcome redis = measure(RedisNodes.plain(tools));
    Outcome ours = measure(RedoubtNodes.lone(tools));
    if (Math.abs(ours.cachedShare() / redis.cachedShare() - 1) > MAX_SHARE_DIFFERENCE) {
      throw new IllegalStateException("The caches differ in size: " + ours + ", Redis " + redis);
    }
    return new Row.Result(ours.sample(), new Row.Peer("plain Redis", redis.sample()));
  }

  private static Outcome measure(Deployment.OverResp server) {
    try (server;
        RespClient client = RespClient.connect(server.respPort())) {
      server.send(Data.KEYS.stream().skip(Data.KEYS.size() - CACHED_KEYS).map(Data::set));
      client.call("CONFIG", "SET", "maxmemory-policy", "allkeys-lru").asText();
      long maxMemory = server.usedMemory();
      Zipf ranks = new Zipf(Data.KEYS.size(), SKEW);
      RateLimiter pace = RateLimiter.create(REQUESTS_PER_SECOND);
      double hits = 0;
      double cached = 0;
      for (int second = -WARM_UP_SECONDS; second < MEASURED_SECONDS; second++) {
        client.call("CONFIG", "SET", "maxmemory", "" + maxMemory).asText();
        int misses = 0;
        for (int sent = 0; sent < REQUESTS_PER_SECOND; sent += PIPELINE) {
          pace.acquire(PIPELINE);
          misses +=
              fetch(
                  client,
                  Stream.generate(ranks::next).limit(PIPELINE).map(Data.KEYS::get).toList());
        }
        long keys = client.call("DBSIZE").asLong();
        maxMemory += (CACHED_KEYS - keys) * ROUGH_KEY_BYTES;
        if (second >= 0) {
          hits += 1 - (double) misses / REQUESTS_PER_SECOND;
          cached += (double) keys / Data.KEYS.size();
        }
      }
      return new Outcome(hits / MEASURED_SECONDS, cached / MEASURED_SECONDS);
    }
  }

  /** Gets the keys, sets those that are missing, and returns their number. */
  private static int fetch(RespClient client, List<String> keys) {
    List<Resp> values =
        Data.sendAll(client, keys.stream().map(key -> List.of("GET", key)).toList());
    List<List<String>> sets =
        IntStream.range(0, keys.size())
            .filter(i -> values.get(i).isNil())
            .mapToObj(i -> Data.set(keys.get(i)))
            .toList();
    return Data.sendAll(client, sets).size();
  }
}
