package io.redoubt.proto.slot;

import io.redoubt.proto.wire.Bytes;

/** Redis Cluster's rule: CRC16 of the key, or of its {@code {tag}}, modulo 16384. */
public final class Slots {
  public static final int COUNT = 16384;

  private static final int XMODEM_POLYNOMIAL = 0x1021;
  private static final char[] CRC_OF_BYTE = crcTable();

  private Slots() {}

  public static int of(Bytes key) {
    byte[] array = key.array();
    int end = key.offset() + key.length();
    int crc = 0;
    boolean seenBrace = false;
    for (int i = key.offset(); i < end; i++) {
      if (array[i] == '{' && !seenBrace) {
        seenBrace = true;
        int tagSlot = ofTag(array, i + 1, end);
        if (tagSlot >= 0) {
          return tagSlot;
        }
      }
      crc = update(crc, array[i]);
    }
    return crc % COUNT;
  }

  /** The slot of the tag that starts at {@code start}, or -1 if it is empty or never closed. */
  private static int ofTag(byte[] array, int start, int end) {
    int crc = 0;
    for (int i = start; i < end; i++) {
      if (array[i] == '}') {
        return i == start ? -1 : crc % COUNT;
      }
      crc = update(crc, array[i]);
    }
    return -1;
  }

  private static int update(int crc, byte next) {
    return ((crc << 8) & 0xffff) ^ CRC_OF_BYTE[((crc >>> 8) ^ next) & 0xff];
  }

  private static char[] crcTable() {
    char[] table = new char[256];
    for (int value = 0; value < table.length; value++) {
      int crc = value << 8;
      for (int bit = 0; bit < 8; bit++) {
        crc = (crc & 0x8000) == 0 ? crc << 1 : (crc << 1) ^ XMODEM_POLYNOMIAL;
      }
      table[value] = (char) crc;
    }
    return table;
  }
}
