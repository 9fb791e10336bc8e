package io.redoubt.raft.jraft;

import com.alipay.sofa.jraft.Closure;
import com.alipay.sofa.jraft.core.NodeImpl;
import com.alipay.sofa.jraft.entity.LogEntry;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * Appends a leader's entry on the caller's thread. {@code Node.apply} hands it to a thread that
 * gathers entries first, but ours are gathered already, and waking it costs a tenth of a write.
 *
 * <p>JRaft offers no way round that thread, so this calls the private method that it would call. A
 * version of JRaft without it fails when this class is loaded.
 */
final class Appender {
  private static final Method EXECUTE;
  private static final Constructor<?> NEW_TASK;
  private static final Field ENTRY;
  private static final Field DONE;
  private static final Field EXPECTED_TERM;

  static {
    try {
      Class<?> task = Class.forName(NodeImpl.class.getName() + "$LogEntryAndClosure");
      EXECUTE = NodeImpl.class.getDeclaredMethod("executeApplyingTasks", List.class);
      NEW_TASK = task.getDeclaredConstructor();
      ENTRY = task.getDeclaredField("entry");
      DONE = task.getDeclaredField("done");
      EXPECTED_TERM = task.getDeclaredField("expectedTerm");
      AccessibleObject.setAccessible(
          new AccessibleObject[] {EXECUTE, NEW_TASK, ENTRY, DONE, EXPECTED_TERM}, true);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("this version of JRaft appends entries in another way", e);
    }
  }

  private final NodeImpl node;

  Appender(NodeImpl node) {
    this.node = node;
  }

  /** {@code onFailure} must hand its work to another thread: it may run under the node's lock. */
  void append(byte[] data, long term, Closure onFailure) {
    LogEntry entry = new LogEntry();
    entry.setData(ByteBuffer.wrap(data));
    JRaftRuntime.APPENDING.set(true);
    try {
      Object task = NEW_TASK.newInstance();
      ENTRY.set(task, entry);
      DONE.set(task, onFailure);
      EXPECTED_TERM.setLong(task, term);
      EXECUTE.invoke(node, List.of(task));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("JRaft could not append an entry", e);
    } finally {
      JRaftRuntime.APPENDING.set(false);
    }
  }
}
