package io.redoubt.benchmarks;

/** What the lock rows need of a client. All the threads of a load share one. */
interface LockClient extends AutoCloseable {
  /** Gives one thread its way to the named lock. Setting it up is not measured. */
  Mutex mutex(String name);

  @Override
  void close();

  interface Mutex {
    /** Waits for the lock, does the work, and waits until the release is acknowledged. */
    void holdFor(Runnable work) throws Exception;
  }
}
