package io.redoubt.server.metrics;

import io.redoubt.server.command.Command;
import io.redoubt.server.command.Flag;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;

/** The commands that came by one protocol. Any thread may add to it. */
public record Traffic(String protocol, Meter reads, Meter writes, Meter others) {
  /** The commands of one kind. Not all of them are timed. */
  public record Meter(String kind, LongAdder commands, Histogram latency) {
    Meter(String kind) {
      this(kind, new LongAdder(), new Histogram());
    }
  }

  Traffic(String protocol) {
    this(protocol, new Meter("read"), new Meter("write"), new Meter("other"));
  }

  public Meter of(Command command) {
    if (command.is(Flag.WRITE)) {
      return writes;
    }
    return command.is(Flag.READONLY) ? reads : others;
  }

  public List<Meter> meters() {
    return List.of(reads, writes, others);
  }
}
