package io.redoubt.client;

import java.util.List;
import java.util.Optional;

/** An operator's view of a cluster's locks, semaphores and elections. */
public final class Locks {
  private final Sender<String, String> sender;

  Locks(Sender<String, String> sender) {
    this.sender = sender;
  }

  /** LOCK.INFO: empty if the lock is free. */
  public Optional<LockInfo> info(String name) {
    return Commands.await(sender.read("LOCK.INFO").key(name).send(LockInfo::decodeIfHeld));
  }

  /** LOCK.LIST: the first {@code count} held locks in order of name, at most 10,000. */
  public List<LockInfo> list(int count) {
    return list(sender.read("LOCK.LIST"), count);
  }

  /** LOCK.LIST: the page that follows the one which ended with {@code name}. */
  public List<LockInfo> listAfter(String name, int count) {
    return list(sender.read("LOCK.LIST").word("AFTER").word(name), count);
  }

  /**
   * LOCK.BREAK: ends all holds of the lock, and returns their number. Their fenced commands are
   * refused from now on, but {@link HeldLock#isHeld} stays true until the holder next hears from
   * the cluster. So use it only on holders that are stuck or fenced.
   */
  public long forceFree(String name) {
    return Commands.await(sender.write("LOCK.BREAK").key(name).send(Decoders::number));
  }

  private static List<LockInfo> list(Draft<String, String> draft, int count) {
    return Commands.await(draft.word("COUNT").number(count).send(Decoders.list(LockInfo::decode)));
  }
}
