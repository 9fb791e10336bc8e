package io.redoubt.server.machine;

import java.util.random.RandomGenerator;

/**
 * SplitMix64 (Steele, Lea and Flood, 2014), with its bounded forms spelled out: the JDK does not
 * promise the same numbers in every release, and replicas may run different ones.
 */
final class SeededRandom implements RandomGenerator {
  private long state;

  SeededRandom(long seed) {
    state = seed;
  }

  @Override
  public long nextLong() {
    state += 0x9e3779b97f4a7c15L;
    long mixed = (state ^ (state >>> 30)) * 0xbf58476d1ce4e5b9L;
    mixed = (mixed ^ (mixed >>> 27)) * 0x94d049bb133111ebL;
    return mixed ^ (mixed >>> 31);
  }

  @Override
  public long nextLong(long bound) {
    return Long.remainderUnsigned(nextLong(), bound);
  }

  @Override
  public int nextInt(int bound) {
    return (int) nextLong(bound);
  }
}
