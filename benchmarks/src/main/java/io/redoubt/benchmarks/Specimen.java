package io.redoubt.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Iterators;
import com.google.common.collect.ObjectArrays;
import io.redoubt.proto.slot.Slots;
import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.Command;
import io.redoubt.server.command.Context;
import io.redoubt.server.command.DataCommands;
import io.redoubt.server.command.Flag;
import io.redoubt.server.command.GroupState;
import io.redoubt.server.command.Limits;
import io.redoubt.server.keyspace.Keyspace;
import io.redoubt.server.value.SipHash;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** One collection in a keyspace of its own, which runs commands as a replica does, with no log. */
final class Specimen {
  private static final String KEY = Data.key(0);
  private static final int ELEMENTS_PER_COMMAND = 100;
  private static final long NOW_MILLIS = 1_000_000;
  private static final Limits LIMITS = new Limits(0, 1L << 32, 1 << 20, 1 << 20);

  enum Type {
    LIST("RPUSH", "LLEN"),
    HASH("HSET", "HLEN"),
    SET("SADD", "SCARD"),
    ZSET("ZADD", "ZCARD");

    private final String addCommand;
    private final String sizeCommand;

    Type(String addCommand, String sizeCommand) {
      this.addCommand = addCommand;
      this.sizeCommand = sizeCommand;
    }
  }

  final Type type;
  final int size;
  private final SplittableRandom random = new SplittableRandom(1);
  private final Keyspace keyspace = new Keyspace(new SipHash(1, 2), Keyspace.Layout.EMPTY);
  private final Context context;
  private long logIndex;

  Specimen(Type type, int size) {
    this.type = type;
    this.size = size;
    BitSet slots = new BitSet();
    slots.set(0, Slots.COUNT);
    context = new Context(GroupState.around(keyspace), LIMITS, slots, random.split());
    Iterators.partition(IntStream.range(0, size).iterator(), ELEMENTS_PER_COMMAND)
        .forEachRemaining(this::add);
  }

  private void add(List<Integer> numbers) {
    List<String> words = new ArrayList<>();
    for (int number : numbers) {
      if (type == Type.ZSET) {
        words.add("" + Data.score(number, size));
      }
      words.add(Data.member(number));
      if (type == Type.HASH) {
        words.add(Data.member(number));
      }
    }
    call(type.addCommand, words.toArray(String[]::new));
  }

  /** The number of a random element. */
  int anyNumber() {
    return random.nextInt(size);
  }

  /** Runs a command on the collection. It must neither be refused nor answer nil. */
  Reply call(String name, String... afterKey) {
    Args args = Args.ofText(ObjectArrays.concat(new String[] {name, KEY}, afterKey, String.class));
    Command command = DataCommands.TABLE.lookup(args);
    if (command.is(Flag.WRITE)) {
      keyspace.beginEntry(++logIndex, NOW_MILLIS);
    } else {
      keyspace.beginRead(() -> NOW_MILLIS);
    }
    Reply reply = context.run(command, 0, args);
    keyspace.end();
    checkState(
        !(reply instanceof Reply.Refusal || reply instanceof Reply.Nil),
        "%s answered %s",
        args,
        reply);
    return reply;
  }

  void checkSize() {
    Reply found = call(type.sizeCommand);
    checkState(found.equals(Reply.of(size)), "The size went from %s to %s", size, found);
  }
}
