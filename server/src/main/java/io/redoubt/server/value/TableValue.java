package io.redoubt.server.value;

import io.redoubt.proto.wire.Packer;

/** The {@code hashtable} encoding of hashes and sets: an {@link ElementTable} and nothing else. */
public abstract class TableValue implements ChunkedValue, CollectionValue {
  protected final ElementTable table;

  protected TableValue(ElementTable table) {
    this.table = table;
  }

  @Override
  public final String encoding() {
    return "hashtable";
  }

  @Override
  public final int size() {
    return table.size();
  }

  @Override
  public final long footprint() {
    return table.footprint();
  }

  /** The chunks say it all. */
  @Override
  public final void packHead(Packer out) {}

  @Override
  public final void saveChangedChunks(ChunkSink sink) {
    table.saveChangedChunks(sink);
  }
}
