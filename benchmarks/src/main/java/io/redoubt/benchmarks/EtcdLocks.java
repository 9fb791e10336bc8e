package io.redoubt.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.Client;
import io.etcd.jetcd.Lease;
import io.etcd.jetcd.Lock;
import io.etcd.jetcd.support.Observers;
import java.util.ArrayList;
import java.util.List;

/** etcd's lock service. It tells holders apart by their leases, so each thread keeps one alive. */
final class EtcdLocks implements LockClient {
  private static final long LEASE_SECONDS = 10;

  private final Client client;
  private final List<Runnable> leaseEndings = new ArrayList<>();

  EtcdLocks(Client client) {
    this.client = client;
  }

  @Override
  public Mutex mutex(String name) {
    Lock locks = client.getLockClient();
    ByteSequence lock = ByteSequence.from(name, UTF_8);
    long lease = keepLease();
    return work -> {
      ByteSequence hold = locks.lock(lock, lease).get().getKey();
      try {
        work.run();
      } finally {
        locks.unlock(hold).get();
      }
    };
  }

  private long keepLease() {
    Lease leases = client.getLeaseClient();
    long lease = leases.grant(LEASE_SECONDS).join().getID();
    var renewal = leases.keepAlive(lease, Observers.observer(renewed -> {}));
    leaseEndings.add(renewal::close);
    leaseEndings.add(() -> leases.revoke(lease).join());
    return lease;
  }

  @Override
  public void close() {
    try (client) {
      leaseEndings.forEach(Runnable::run);
    }
  }
}
