package io.redoubt.benchmarks;

import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.redoubt.it.harness.Child;
import io.redoubt.it.harness.Ports;
import io.redoubt.it.harness.RedisServer;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.redisson.Redisson;
import org.redisson.RedissonRedLock;
import org.redisson.api.RLock;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;

/** Three independent Redis servers that sync each write, under Redisson's Redlock. */
final class RedlockNodes implements Deployment.WithLocks {
  private final List<RedisServer> servers;

  RedlockNodes(Tools tools) {
    Path program = tools.redis("redis-server");
    tools.noteLibraries(Redisson.class);
    servers = Stream.generate(() -> RedisNodes.startDurable(program)).limit(3).toList();
  }

  /** Redisson needs a client for each server, and advises that they share their I/O threads. */
  @Override
  public LockClient connectForLocks() {
    EventLoopGroup threads = new MultiThreadIoEventLoopGroup(NioIoHandler.newFactory());
    List<RedissonClient> clients = servers.stream().map(s -> connect(s, threads)).toList();
    return new LockClient() {
      @Override
      @SuppressWarnings("deprecation") // Redisson has no other Redlock.
      public Mutex mutex(String name) {
        RLock lock =
            new RedissonRedLock(clients.stream().map(c -> c.getLock(name)).toArray(RLock[]::new));
        return work -> {
          lock.lock();
          try {
            work.run();
          } finally {
            lock.unlock();
          }
        };
      }

      @Override
      public void close() {
        clients.forEach(RedissonClient::shutdown);
        var unused = threads.shutdownGracefully();
      }
    };
  }

  private static RedissonClient connect(RedisServer server, EventLoopGroup threads) {
    Config config = new Config().setEventLoopGroup(threads);
    config.useSingleServer().setAddress("redis://" + Ports.address(server.port()));
    return Redisson.create(config);
  }

  @Override
  public List<Child> processes() {
    return servers.stream().map(RedisServer::process).toList();
  }

  @Override
  public void close() {
    servers.forEach(RedisServer::close);
  }
}
