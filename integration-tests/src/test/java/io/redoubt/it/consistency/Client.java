package io.redoubt.it.consistency;

import java.util.List;

/** A way to reach the cluster, used by one thread at a time. */
interface Client extends AutoCloseable {
  /**
   * Sends the commands without waiting in between, and returns when each has an outcome. Commands
   * that surely were not sent are left out.
   */
  List<Operation> run(List<Command> burst);

  @Override
  void close();
}
