package io.redoubt.client;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import io.redoubt.client.error.CommandRefusedException;
import io.redoubt.client.internal.stream.Command;
import io.redoubt.proto.slot.Slots;
import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Block;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.proto.wire.Scripts;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A command while its arguments are added. Its keys decide where it goes. */
final class Draft<K, V> {
  /** A longer wait is one without a limit. */
  private static final Duration LONGEST_WAIT = Duration.ofDays(100 * 365);

  private final Sender<K, V> sender;
  private final String name;
  private final boolean writes;
  private Bytes[] parts = new Bytes[4];
  private int size;
  private int slot = Command.ANY_NODE;
  private @Nullable Bytes firstKey;
  private boolean spansGroups;
  private boolean waits;
  private @Nullable Bytes script;

  Draft(Sender<K, V> sender, String name, boolean writes) {
    this.sender = sender;
    this.name = name;
    this.writes = writes;
    word(name);
  }

  Draft<K, V> key(K key) {
    Bytes bytes = Bytes.wrap(sender.keys.encode(requireNonNull(key, "a key is null")));
    if (slot == Command.ANY_NODE) {
      slot = Slots.of(bytes);
      firstKey = bytes;
    } else {
      spansGroups |= !sender.dispatcher.inOneGroup(slot, Slots.of(bytes));
    }
    return add(bytes);
  }

  Draft<K, V> keys(K[] keys) {
    for (K key : keys) {
      key(key);
    }
    return this;
  }

  /** The number of keys, and then the keys. */
  Draft<K, V> countedKeys(K[] keys) {
    return number(keys.length).keys(keys);
  }

  Draft<K, V> pairs(Map<K, V> pairs) {
    pairs.forEach((key, value) -> key(key).value(value));
    return this;
  }

  /** Written like a key, but it names none. */
  Draft<K, V> pattern(K pattern) {
    return add(Bytes.wrap(sender.keys.encode(pattern)));
  }

  Draft<K, V> field(K field) {
    return pattern(requireNonNull(field, "a field is null"));
  }

  Draft<K, V> fields(K[] fields) {
    for (K field : fields) {
      field(field);
    }
    return this;
  }

  Draft<K, V> value(V value) {
    return add(Bytes.wrap(encode(value)));
  }

  Draft<K, V> values(V[] values) {
    for (V value : values) {
      value(value);
    }
    return this;
  }

  /** One argument: an ASCII character, and then the value. */
  Draft<K, V> marked(char mark, V value) {
    return add(
        Bytes.wrap(
            com.google.common.primitives.Bytes.concat(new byte[] {(byte) mark}, encode(value))));
  }

  /** Its digest. The source follows if the group asks for it. */
  Draft<K, V> script(Script named) {
    script = named.source;
    return word(named.digest());
  }

  /** All of the block's command but its name. */
  Draft<K, V> block(Block block) {
    block.toArgs().from(1).forEach(this::add);
    slot = block.route() == null ? slot : Slots.of(block.route());
    return this;
  }

  Draft<K, V> word(String word) {
    return add(Bytes.utf8(word));
  }

  Draft<K, V> words(List<String> words) {
    words.forEach(this::word);
    return this;
  }

  Draft<K, V> number(long number) {
    return add(Bytes.decimal(number));
  }

  /** How long the command may wait for an element. */
  Draft<K, V> timeout(Duration timeout) {
    checkArgument(
        timeout.compareTo(Duration.ZERO) > 0, "timeout must be positive, not %s", timeout);
    waits = true;
    return real(timeout.compareTo(LONGEST_WAIT) > 0 ? 0 : timeout.toNanos() / 1e9);
  }

  Draft<K, V> real(double number) {
    return word(Words.real(number));
  }

  /** A string, a number or a byte array, whatever the codecs. */
  Draft<K, V> raw(Object argument) {
    if (argument instanceof byte[] bytes) {
      return add(Bytes.wrap(bytes.clone()));
    }
    checkArgument(
        requireNonNull(argument, "an argument is null") instanceof CharSequence
            || argument instanceof Number,
        "an argument must be a string, a number or a byte array, not %s",
        argument.getClass());
    return word(argument.toString());
  }

  Draft<K, V> raws(List<Object> arguments) {
    arguments.forEach(this::raw);
    return this;
  }

  <R extends @Nullable Object> CompletableFuture<R> send(Function<Reply, R> decoder) {
    Args args = Args.of(Arrays.copyOf(parts, size));
    Fence fence = sender.fence;
    if (script != null
        && (fence != null || sender.transaction != null || target() == Command.ANY_NODE)) {
      // On these paths no group can ask.
      args = Scripts.withSource(args, 0, script);
    }
    if (sender.transaction != null) {
      return sender.transaction.add(args, firstKey, decoder);
    }
    Command<R> command =
        fence == null
            ? new Command<>(
                name,
                args,
                writes,
                sender.fromReplicas && !writes,
                target(),
                decoder,
                CommandRefusedException::new,
                script)
            : new Command<>(
                name, fence.around(args), true, false, target(), decoder, fence::refused, null);
    return waits && fence == null && command.slot() != Command.ANY_NODE
        ? sender.dispatcher.blockingPops().send(command, sender.blocking)
        : sender.dispatcher.send(command, sender.blocking);
  }

  /** Sends a command whose reply says nothing but that it succeeded. */
  @SuppressWarnings("NullAway") // Null is the only value of Void.
  CompletableFuture<Void> send() {
    return send(reply -> null);
  }

  /** Sends a command that lists members of a sorted set, asking for their scores too. */
  CompletableFuture<List<Scored<V>>> sendWithScores() {
    return word("WITHSCORES").send(sender.scoredList);
  }

  /** The slot whose group can run the command alone, if there is one. */
  private int target() {
    Fence fence = sender.fence;
    boolean farFromLock =
        fence != null
            && slot != Command.ANY_NODE
            && !sender.dispatcher.inOneGroup(slot, Slots.of(fence.lock()));
    return spansGroups || farFromLock ? Command.ANY_NODE : slot;
  }

  private byte[] encode(V value) {
    return sender.values.encode(requireNonNull(value, "a value is null"));
  }

  private Draft<K, V> add(Bytes part) {
    if (size == parts.length) {
      parts = Arrays.copyOf(parts, 2 * size);
    }
    parts[size++] = part;
    return this;
  }
}
