package io.redoubt.server.transfer;

import com.google.common.primitives.Ints;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import io.redoubt.server.backup.v1.Piece;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import redis.clients.jedis.exceptions.JedisDataException;

/**
 * Reads one database of a Redis as pieces. Each round of SCAN costs up to four round trips, and a
 * value that is longer than its first piece takes further ones of its own.
 *
 * <p>Redis limits replies by elements, not bytes. So a bulky collection is read by itself, from one
 * element up, and each piece's size decides how many elements the next asks for.
 */
final class KeyReader {
  private static final int KEYS_PER_SCAN = 500;
  private static final int FIRST_BYTES = 16 << 10;
  private static final int LATER_BYTES = 512 << 10;
  private static final int FIRST_ELEMENTS = 32;
  private static final int LATER_ELEMENTS = 1000;
  private static final int BULKY_BYTES = 64 << 10;
  private static final int MAX_GROWTH = 8;
  private static final String START = "0";
  private static final long NO_SUCH_KEY = -2;
  private static final ByteString HYPERLOGLOG = ByteString.copyFromUtf8("HYLL");
  private static final Map<String, Piece.Type> TYPES =
      Map.of(
          "string", Piece.Type.TYPE_STRING,
          "list", Piece.Type.TYPE_LIST,
          "hash", Piece.Type.TYPE_HASH,
          "set", Piece.Type.TYPE_SET,
          "zset", Piece.Type.TYPE_SORTED_SET);

  private final Source source;
  private final int database;
  private final boolean hasFieldDeadlines;
  private final Omissions omissions;
  private final Consumer<Piece> out;

  KeyReader(
      Source source,
      int database,
      boolean hasFieldDeadlines,
      Omissions omissions,
      Consumer<Piece> out) {
    this.source = source;
    this.database = database;
    this.hasFieldDeadlines = hasFieldDeadlines;
    this.omissions = omissions;
    this.out = out;
  }

  void readAll() {
    source.call("SELECT", database);
    String cursor = START;
    do {
      List<?> page = (List<?>) source.call("SCAN", cursor, "COUNT", KEYS_PER_SCAN);
      cursor = Source.text(page.get(0));
      List<Reading> readings = describe(Source.strings(page.get(1)));
      List<Reading> bulky = takeBulky(readings);
      readings.forEach(Reading::ask);
      List<Object> firstReplies = source.replies(readings.size());
      for (int i = 0; i < readings.size(); i++) {
        readings.get(i).readOn(firstReplies.get(i));
      }
      bulky.forEach(Reading::readAlone);
    } while (!cursor.equals(START));
  }

  private List<Reading> takeBulky(List<Reading> readings) {
    List<Reading> collections = readings.stream().filter(it -> !it.isString()).toList();
    collections.forEach(it -> source.send("MEMORY", "USAGE", it.key));
    List<Object> sizes = source.replies(collections.size());
    List<Reading> bulky = new ArrayList<>();
    for (int i = 0; i < sizes.size(); i++) {
      if (sizes.get(i) instanceof Long bytes && bytes > BULKY_BYTES) {
        bulky.add(collections.get(i));
      }
    }
    readings.removeAll(bulky);
    return bulky;
  }

  /** How many elements to ask for, after a request for {@code asked} brought {@code bytes}. */
  static int nextCount(int asked, long bytes) {
    long fitting = (long) asked * LATER_BYTES / Math.max(1, bytes);
    return Ints.constrainToRange(
        Ints.saturatedCast(fitting), 1, Math.min(asked * MAX_GROWTH, LATER_ELEMENTS));
  }

  private List<Reading> describe(List<byte[]> keys) {
    for (byte[] key : keys) {
      source.send("TYPE", key);
      source.send("PEXPIRETIME", key);
    }
    Iterator<Object> replies = source.replies(2 * keys.size()).iterator();
    List<Reading> readings = new ArrayList<>();
    for (byte[] key : keys) {
      String typeName = Source.text(replies.next());
      long deadline = (Long) Source.orThrow(replies.next());
      Piece.Type type = TYPES.get(typeName);
      if (type != null && deadline != NO_SUCH_KEY) {
        readings.add(new Reading(key, type, Math.max(0, deadline)));
      } else if (type == null && !typeName.equals("none")) {
        omissions.addKey("keys of type " + typeName, database, key);
      }
    }
    return readings;
  }

  /** One key, and how far it has been read. */
  private final class Reading {
    private final byte[] key;
    private final Piece.Builder piece;
    private String cursor = START;
    private long position;
    private int asked;
    private boolean lostFieldDeadline;

    Reading(byte[] key, Piece.Type type, long deadline) {
      this.key = key;
      piece = Piece.newBuilder().setDatabase(database).setKey(ByteString.copyFrom(key));
      piece.setType(type).setDeadline(deadline).setFirst(true);
      asked = isString() ? FIRST_BYTES : FIRST_ELEMENTS;
    }

    boolean isString() {
      return piece.getType() == Piece.Type.TYPE_STRING;
    }

    void readAlone() {
      asked = 1;
      ask();
      readOn(source.replies(1).get(0));
    }

    void ask() {
      switch (piece.getType()) {
        case TYPE_STRING -> source.send("GETRANGE", key, position, position + asked - 1);
        case TYPE_LIST -> source.send("LRANGE", key, position, position + asked - 1);
        case TYPE_HASH -> source.send("HSCAN", key, cursor, "COUNT", asked);
        case TYPE_SET -> source.send("SSCAN", key, cursor, "COUNT", asked);
        default -> source.send("ZSCAN", key, cursor, "COUNT", asked);
      }
    }

    /** Call it while no other reply is due. */
    void readOn(Object firstReply) {
      for (Object reply = firstReply; ; reply = source.replies(1).get(0)) {
        piece.clearParts();
        if (reply instanceof JedisDataException refusal
            && String.valueOf(refusal.getMessage()).startsWith("WRONGTYPE")) {
          omissions.addKey("keys that changed type while they were read", database, key);
          // An empty collection removes what has been written of the key.
          out.accept(piece.setType(Piece.Type.TYPE_LIST).setFirst(true).setLast(true).build());
          return;
        }
        if (!take(Source.orThrow(reply))) {
          return;
        }
        out.accept(piece.build());
        if (piece.getLast()) {
          return;
        }
        piece.setFirst(false);
        long bytes = piece.getPartsList().stream().mapToLong(ByteString::size).sum();
        asked = isString() ? LATER_BYTES : nextCount(asked, bytes);
        ask();
      }
    }

    /** False if the key has gone. */
    private boolean take(Object reply) {
      if (reply instanceof byte[] text) {
        piece.setOffset(position).addParts(UnsafeByteOperations.unsafeWrap(text));
        advance(text.length);
        if (piece.getFirst() && piece.getParts(0).startsWith(HYPERLOGLOG)) {
          omissions.addKey("HyperLogLogs, copied only as strings", database, key);
        }
        return text.length > 0 || !piece.getFirst() || source.call("EXISTS", key).equals(1L);
      }
      List<byte[]> parts;
      if (piece.getType() == Piece.Type.TYPE_LIST) {
        parts = Source.strings(reply);
        advance(parts.size());
      } else {
        cursor = Source.text(((List<?>) reply).get(0));
        parts = Source.strings(((List<?>) reply).get(1));
        piece.setLast(cursor.equals(START));
      }
      parts.forEach(part -> piece.addParts(UnsafeByteOperations.unsafeWrap(part)));
      if (hasFieldDeadlines && piece.getType() == Piece.Type.TYPE_HASH) {
        noteFieldDeadlines(parts);
      }
      return true;
    }

    private void advance(int received) {
      position += received;
      piece.setLast(received < asked);
    }

    private void noteFieldDeadlines(List<byte[]> fieldsAndValues) {
      if (lostFieldDeadline || fieldsAndValues.isEmpty()) {
        return;
      }
      List<Object> arguments = new ArrayList<>(List.of(key, "FIELDS", fieldsAndValues.size() / 2));
      for (int i = 0; i < fieldsAndValues.size(); i += 2) {
        arguments.add(fieldsAndValues.get(i));
      }
      List<?> deadlines = (List<?>) source.call("HPEXPIRETIME", arguments.toArray());
      lostFieldDeadline = deadlines.stream().anyMatch(deadline -> (Long) deadline > 0);
      if (lostFieldDeadline) {
        omissions.addKey("TTLs of hash fields, whose fields now stay", database, key);
      }
    }
  }
}
