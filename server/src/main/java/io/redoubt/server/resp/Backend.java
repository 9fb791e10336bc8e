package io.redoubt.server.resp;

import io.redoubt.server.command.CommandTable;
import io.redoubt.server.metrics.Activity;
import io.redoubt.server.shard.Store;
import java.util.function.LongSupplier;

/** What all connections of a server share. */
record Backend(
    CommandTable table,
    Store store,
    Reach reach,
    LongSupplier maxBulkBytes,
    BufferBudget budget,
    Activity activity,
    Clients clients) {}
