package io.redoubt.client;

import io.redoubt.client.error.CommandRefusedException;
import io.redoubt.client.error.LockLostException;
import io.redoubt.client.error.RedoubtException;
import io.redoubt.client.internal.lease.Hold;
import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Makes commands depend on a hold. */
record Fence(Bytes lock, Hold hold) {
  Args around(Args command) {
    List<Bytes> parts = new ArrayList<>(3 + command.size());
    Collections.addAll(parts, Bytes.utf8("LOCK.EXEC"), lock, Bytes.decimal(hold.token()));
    parts.addAll(command.from(0));
    return Args.of(parts);
  }

  RedoubtException refused(String text) {
    if (!text.startsWith("LOCKLOST")) {
      return new CommandRefusedException(text);
    }
    hold.revoked();
    return new LockLostException(text);
  }
}
