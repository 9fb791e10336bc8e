package io.redoubt.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import io.redoubt.it.harness.Resp;
import io.redoubt.it.harness.RespClient;
import java.util.ArrayList;
import java.util.List;

/** Locks taken with plain commands, on a connection for each thread. They must be uncontended. */
final class RespLocks implements LockClient {
  private static final String LEASE_MILLIS = "10000";

  enum Recipe {
    NATIVE {
      @Override
      String[] acquire(RespClient client, String name, String owner) {
        long token = client.call("LOCK.ACQUIRE", name, owner, LEASE_MILLIS).asLong();
        return new String[] {"LOCK.RELEASE", name, Long.toString(token)};
      }
    },
    /** The cheapest lock on Redis. It has no token, and its DEL does not check the owner. */
    SET_NX {
      @Override
      String[] acquire(RespClient client, String name, String owner) {
        Resp reply = client.call("SET", name, owner, "NX", "PX", LEASE_MILLIS);
        checkState(reply.equals(Resp.OK), "SET NX answered %s", reply);
        return new String[] {"DEL", name};
      }
    };

    /** Takes a free lock, and returns the command that releases it. */
    abstract String[] acquire(RespClient client, String name, String owner);
  }

  private final int port;
  private final Recipe recipe;
  private final List<RespClient> connections = new ArrayList<>();

  RespLocks(Deployment.OverResp system, Recipe recipe) {
    this.port = system.respPort();
    this.recipe = recipe;
  }

  @Override
  public Mutex mutex(String name) {
    RespClient client = RespClient.connect(port);
    connections.add(client);
    String owner = "owner-" + connections.size();
    return work -> {
      String[] release = recipe.acquire(client, name, owner);
      work.run();
      checkState(client.call(release).asLong() == 1, "%s was lost", name);
    };
  }

  @Override
  public void close() {
    connections.forEach(RespClient::close);
  }
}
