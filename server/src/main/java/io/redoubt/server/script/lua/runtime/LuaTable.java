package io.redoubt.server.script.lua.runtime;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A table, with no regard for its metatable. It is traversed from 1 upwards, and then in the order
 * in which the other keys were added.
 *
 * <p>Invariant: the keys 1 to {@code size} are in the array, which may have holes, and {@code size
 * + 1} has no value.
 */
public final class LuaTable extends LuaObject {
  /** Null if the table is shared. */
  private final @Nullable Budget budget;

  private @Nullable Object[] array = Values.NONE;
  private int size;
  private @Nullable OrderedEntries others;
  private @Nullable LuaTable metatable;
  private boolean frozen;

  public LuaTable(Budget budget) {
    this(budget, Values.NONE);
  }

  /** A list, which takes over the array. */
  public LuaTable(Budget budget, @Nullable Object[] items) {
    super(budget);
    budget.allocate(Budget.OBJECT_BYTES + (long) Budget.SLOT_BYTES * items.length);
    this.budget = budget;
    array = items;
    size = items.length;
  }

  LuaTable(String name) {
    super(name);
    budget = null;
  }

  /** A run's own copy of a shared table. Its values may be replaced, but no key added. */
  public LuaTable copyFor(Budget owner) {
    LuaTable copy = new LuaTable(owner);
    copy.others = requireNonNull(others).withSameKeys();
    copy.metatable = metatable;
    copy.frozen = frozen;
    return copy;
  }

  public @Nullable Object get(int index) {
    return index > 0 && index <= size ? array[index - 1] : getOther((double) index);
  }

  public @Nullable Object get(@Nullable Object key) {
    if (key instanceof Double number) {
      int index = number.intValue();
      return index == number ? get(index) : getOther(key);
    }
    return key == null ? null : getOther(key);
  }

  public void put(int index, @Nullable Object value) {
    if (index > 0 && index <= size) {
      array[index - 1] = value;
    } else if (index == size + 1 && value != null) {
      append(value);
      absorbFollowers();
    } else {
      putOther((double) index, value);
    }
  }

  /** The key must not be NaN. A script's own writes go through {@link Vm#rawSet}. */
  public void put(Object key, @Nullable Object value) {
    if (key instanceof Double number && number.intValue() == number) {
      put(number.intValue(), value);
    } else {
      putOther(key, value);
    }
  }

  /** Sets the keys from {@code first} on. Nils count towards the length, as in a constructor. */
  public void putAll(int first, @Nullable Object[] values) {
    for (int i = 0; i < values.length; i++) {
      if (first + i == size + 1) {
        putOther((double) (first + i), null);
        append(values[i]);
      } else {
        put(first + i, values[i]);
      }
    }
    absorbFollowers();
  }

  /** An index whose value is not nil while the next one's is, or zero. */
  public int length() {
    if (size == 0 || array[size - 1] != null) {
      return size;
    }
    int present = 0;
    int absent = size;
    while (absent - present > 1) {
      spend(1);
      int middle = (present + absent) >>> 1;
      if (array[middle - 1] == null) {
        absent = middle;
      } else {
        present = middle;
      }
    }
    return present;
  }

  /** The first place from {@code place} on that has a value, or -1. Places start at zero. */
  public int seek(int place) {
    int end = size + (others == null ? 0 : others.count());
    for (int at = place; at < end; at++) {
      spend(1);
      if (valueAt(at) != null) {
        return at;
      }
    }
    return -1;
  }

  /** The place of a key, also of one that was just removed, or -1. */
  public int placeOf(Object key) {
    Object stored = key;
    if (key instanceof Double number && number.intValue() == number) {
      int index = number.intValue();
      if (index > 0 && index <= size) {
        return index - 1;
      }
      stored = (double) index;
    }
    int entry = others == null ? -1 : others.find(stored, budget);
    return entry < 0 ? -1 : size + entry;
  }

  public Object keyAt(int place) {
    return place < size ? (Object) (place + 1.0) : requireNonNull(others).key(place - size);
  }

  public @Nullable Object valueAt(int place) {
    return place < size ? array[place] : requireNonNull(others).value(place - size);
  }

  public @Nullable LuaTable metatable() {
    return metatable;
  }

  public void setMetatable(@Nullable LuaTable metatable) {
    this.metatable = metatable;
  }

  boolean isFrozen() {
    return frozen;
  }

  void freeze() {
    frozen = true;
  }

  @Override
  String typeName() {
    return "table";
  }

  @Override
  protected void trace(Census census) {
    census.count(Budget.OBJECT_BYTES);
    census.visit(array);
    census.visit(metatable);
    if (others != null) {
      others.trace(census);
    }
  }

  private @Nullable Object getOther(Object key) {
    if (others == null) {
      return null;
    }
    int entry = others.find(key, budget);
    return entry < 0 ? null : others.value(entry);
  }

  private void putOther(Object key, @Nullable Object value) {
    int entry = others == null ? -1 : others.find(key, budget);
    if (entry >= 0) {
      requireNonNull(others).setValue(entry, value);
    } else if (value != null) {
      if (others == null) {
        others = new OrderedEntries();
      }
      others.add(key, value, budget);
    }
  }

  private void append(@Nullable Object value) {
    if (size == array.length) {
      int more = Math.max(4, size / 2);
      requireNonNull(budget).allocateSlots(more);
      array = Arrays.copyOf(array, size + more);
    }
    array[size++] = value;
  }

  private void absorbFollowers() {
    while (others != null) {
      Double key = size + 1.0;
      Object value = getOther(key);
      if (value == null) {
        return;
      }
      putOther(key, null);
      append(value);
    }
  }

  private void spend(int steps) {
    if (budget != null) {
      budget.spend(steps);
    }
  }
}
