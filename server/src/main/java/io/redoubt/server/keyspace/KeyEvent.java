package io.redoubt.server.keyspace;

import java.util.Locale;

/** What a keyspace notification can say of a key. Each has Redis's name for it, in capitals. */
public enum KeyEvent {
  DEL('g'),
  EXPIRE('g'),
  PERSIST('g'),
  RENAME_FROM('g'),
  RENAME_TO('g'),
  MOVE_FROM('g'),
  MOVE_TO('g'),
  COPY_TO('g'),
  RESTORE('g'),
  SET('$'),
  SETRANGE('$'),
  SETBIT('$'),
  APPEND('$'),
  INCRBY('$'),
  INCRBYFLOAT('$'),
  LPUSH('l'),
  RPUSH('l'),
  LPOP('l'),
  RPOP('l'),
  LINSERT('l'),
  LSET('l'),
  LREM('l'),
  LTRIM('l'),
  SORTSTORE('l'),
  SADD('s'),
  SREM('s'),
  SPOP('s'),
  SINTERSTORE('s'),
  SUNIONSTORE('s'),
  SDIFFSTORE('s'),
  HSET('h'),
  HINCRBY('h'),
  HINCRBYFLOAT('h'),
  HDEL('h'),
  ZADD('z'),
  ZINCR('z'),
  ZREM('z'),
  ZREMRANGEBYRANK('z'),
  ZREMRANGEBYSCORE('z'),
  ZREMRANGEBYLEX('z'),
  ZPOPMIN('z'),
  ZPOPMAX('z'),
  ZINTERSTORE('z'),
  ZUNIONSTORE('z'),
  ZDIFFSTORE('z'),
  ZRANGESTORE('z'),
  EXPIRED('x'),
  EVICTED('e'),
  NEW('n');

  /** The letter of {@code notify-keyspace-events} that asks for it. */
  final char letter;

  final String text = name().toLowerCase(Locale.ROOT);

  KeyEvent(char letter) {
    this.letter = letter;
  }
}
