package dev.elected.quorum.member;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Member IDs in a row, as a StatefulSet's ordinals are. It may be empty. */
public record MemberRange(MemberId first, int size) {
  /** As many of those IDs as there are. */
  public static MemberRange upTo(MemberId first, int size) {
    return new MemberRange(first, Math.min(size, MemberId.HIGHEST - first.value() + 1));
  }

  public List<MemberId> ids() {
    return IntStream.range(first.value(), end()).mapToObj(MemberId::new).toList();
  }

  public boolean includes(MemberId id) {
    return id.compareTo(first) >= 0 && id.value() < end();
  }

  /** The shortest range that has this one's start and IDs, and those too. */
  public MemberRange spanning(Collection<MemberId> others) {
    MemberId start =
        others.stream()
            .filter(id -> id.compareTo(first) < 0)
            .min(Comparator.naturalOrder())
            .orElse(first);
    int end =
        others.stream()
            .mapToInt(id -> id.value() + 1)
            .reduce(size == 0 ? start.value() : end(), Math::max);
    return new MemberRange(start, end - start.value());
  }

  /** The ID just after this range, or else the one just before it, if that is among the allowed. */
  public Optional<MemberId> neighbourIn(MemberRange allowed) {
    return IntStream.of(end(), first.value() - 1)
        .filter(value -> value >= allowed.first.value() && value < allowed.end())
        .mapToObj(MemberId::new)
        .findFirst();
  }

  private int end() {
    return first.value() + size;
  }
}
