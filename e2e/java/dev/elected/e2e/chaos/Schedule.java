package dev.elected.e2e.chaos;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * The rounds that follow from a seed. A round loses one disk at most, and only when the cluster has
 * three voters or more throughout, so a majority of disks always survives.
 */
final class Schedule {
  private static final List<Integer> SIZES = List.of(1, 2, 3, 3, 3, 3, 4, 4, 5, 5);

  private final Random random;
  private final int nodes;
  private int size = 3;

  Schedule(long seed, int nodes) {
    this.random = new Random(seed);
    this.nodes = nodes;
  }

  Round next() {
    List<Fault> faults = new ArrayList<>();
    int before = size;
    if (size < 3 || random.nextInt(10) < 7) {
      faults.add(
          size < 3 || random.nextInt(3) == 0 ? Fault.RESIZE : pick(Fault.of(Fault.Kind.CHANGE)));
    }
    if (faults.contains(Fault.RESIZE)) {
      size = pick(SIZES.stream().filter(other -> other != before).toList());
    }
    int staying = Math.min(before, size);
    faults.add(
        pick(
            staying < 3
                ? Fault.of(Fault.Kind.MEMBER)
                : Fault.of(Fault.Kind.MEMBER, Fault.Kind.DISK)));
    if (random.nextInt(10) < 3) {
      faults.add(pick(Fault.of(Fault.Kind.OPERATOR)));
    }
    if (random.nextInt(10) < 4) {
      faults.add(pick(Fault.of(Fault.Kind.MEMBER)));
    }
    List<Integer> members = new ArrayList<>(IntStream.rangeClosed(1, staying).boxed().toList());
    Collections.shuffle(members, random);
    return new Round(
        faults,
        size,
        members,
        Math.min(staying, 2 + random.nextInt(staying)),
        random.nextBoolean(),
        random.nextInt(nodes),
        // A move has many steps, and a fault should meet any of them.
        Duration.ofMillis(
            random.nextInt(
                faults.contains(Fault.MOVE_STORAGE) || faults.contains(Fault.MOVE_MEMBER)
                    ? 25_000
                    : 2500)),
        Duration.ofSeconds(3 + random.nextInt(6)));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
