package io.redoubt.server.machine;

import io.redoubt.proto.origin.Answer;
import io.redoubt.proto.origin.Request;
import io.redoubt.proto.slot.Slots;
import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Invocation;
import io.redoubt.proto.wire.Packer;
import io.redoubt.server.command.Limits;
import io.redoubt.server.value.SipHash;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** Feeds a machine as a leader's log would. */
public final class TestLog {
  public static final SipHash HASHER = new SipHash(3, 4);

  public Machine machine = new Machine(HASHER);
  public long time = 1_000_000;
  public long term = 1;
  public long monotonic;
  public long index;

  /** A group that owns every slot. */
  public TestLog() {
    configure(1, 0, Slots.COUNT);
  }

  public void configure(long version, int firstSlot, int endSlot) {
    BitSet slots = new BitSet();
    slots.set(firstSlot, endSlot);
    apply(
        new Step.Configure(
            new GroupConfig(new Limits(version, 64 << 20, 16 << 20, 512 << 20), slots)));
  }

  public Answer apply(Step step) {
    index++;
    return machine
        .apply(
            index,
            LogEntry.unpack(new LogEntry(time, term, monotonic, index, List.of(step)).pack()))
        .get(0);
  }

  public Answer apply(Request request) {
    return apply(new Step.FromOrigin(request));
  }

  public long open() {
    return ((Answer.Opened) apply(new Request.Open(0))).session();
  }

  /** Each command is its lane's number and its words. */
  public static Bytes pack(String... commands) {
    Packer out = new Packer(0);
    for (String command : commands) {
      String[] words = command.split(" ", -1);
      Args args = Args.ofText(Arrays.copyOfRange(words, 1, words.length));
      new Invocation(Long.parseLong(words[0]), 0, args).packInto(out);
    }
    return out.toBytes();
  }

  public String digest() {
    return new Digest().add(machine.keyspace()).hex();
  }
}
