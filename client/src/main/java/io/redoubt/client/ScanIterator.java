package io.redoubt.client;

import java.util.Collections;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Fetches the pages of a scan as they are needed. After an exception it can simply go on. */
final class ScanIterator<T> implements Iterator<T> {
  private final Function<String, ScanPage<T>> fetch;
  private @Nullable ScanPage<T> page;
  private Iterator<T> items = Collections.emptyIterator();

  ScanIterator(Function<String, ScanPage<T>> fetch) {
    this.fetch = fetch;
  }

  @Override
  public boolean hasNext() {
    while (!items.hasNext() && (page == null || !page.isLast())) {
      page = fetch.apply(page == null ? ScanPage.START : page.cursor());
      items = page.items().iterator();
    }
    return items.hasNext();
  }

  @Override
  public T next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return items.next();
  }
}
