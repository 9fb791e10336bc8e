package io.redoubt.server;

import io.redoubt.server.cluster.StartupException;
import java.nio.file.FileSystemException;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Ends the process when a replica cannot go on. The other nodes then see its port close, and elect
 * at once. All replicas here share a disk and a heap, so none of them could be trusted either.
 */
final class Faults implements BiConsumer<String, Throwable> {
  private static final Logger LOG = LoggerFactory.getLogger(Faults.class);

  private boolean started;
  private @Nullable StartupException first;

  @Override
  public synchronized void accept(String group, Throwable cause) {
    String line =
        "This node's replica of group "
            + group
            + " cannot be trusted, so the node stops: "
            + describe(cause);
    if (started) {
      LOG.error("{}", line, cause);
      Runtime.getRuntime().halt(1);
    } else if (first == null) {
      first = new StartupException(line, cause);
    }
  }

  synchronized void throwIfAny() {
    if (first != null) {
      throw first;
    }
  }

  synchronized void haltFromNowOn() {
    throwIfAny();
    started = true;
  }

  /** The message of a file system exception can be no more than a path. */
  static String describe(Throwable cause) {
    String message = cause.getMessage();
    return message == null || cause instanceof FileSystemException ? cause.toString() : message;
  }
}
