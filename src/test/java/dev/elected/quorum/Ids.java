package dev.elected.quorum;

import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.MemberRange;
import java.util.List;

/** The IDs of a cluster that begins at 1. */
public final class Ids {
  private Ids() {}

  public static MemberRange range(int size) {
    return new MemberRange(MemberId.LOWEST, size);
  }

  public static List<MemberId> upTo(int size) {
    return range(size).ids();
  }
}
