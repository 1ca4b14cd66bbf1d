package dev.elected.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class HeapTrimmerTest {
  private static final long MIB = 1 << 20;

  @Test
  void waitsForABurstToEndButNotForAHeapThatKeepsGrowing() {
    assertThat(new HeapTrimmer(4).due(60 * MIB, 62 * MIB, 62 * MIB)).isFalse();
    assertThat(new HeapTrimmer(4).due(60 * MIB, 65 * MIB, 70 * MIB)).isFalse();
    assertThat(new HeapTrimmer(4).due(60 * MIB, 70 * MIB, 70 * MIB)).isTrue();
    assertThat(new HeapTrimmer(4).due(60 * MIB, 80 * MIB, 81 * MIB)).isTrue();
  }
}
