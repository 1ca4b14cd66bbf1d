package dev.elected.quorum.progress;

import dev.elected.quorum.Observation;
import dev.elected.quorum.Quorum;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.ObservedMember;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;

/**
 * Times outages on the operator's monotonic clock. A new operator starts them afresh, which can
 * only delay what waits for them.
 */
public final class DowntimeTracker {
  private final Map<MemberId, Down> members = new HashMap<>();
  private OptionalLong leaderlessSince = OptionalLong.empty();

  private record Down(String podUid, long since) {
    boolean lasts(ObservedMember member) {
      return !member.serves() && member.podUid().equals(podUid);
    }
  }

  /** The observation with its durations filled in. */
  public Observation time(Observation seen, long now) {
    boolean led = Quorum.in(seen).isPresent();
    boolean expected =
        seen.ledger().founders() > 0
            && !seen.ledger().hibernated()
            && seen.ledger().rebootstrap().isEmpty();
    leaderlessSince =
        led || !expected ? OptionalLong.empty() : OptionalLong.of(leaderlessSince.orElse(now));
    // Nobody can serve without a quorum, so that time counts against no member.
    members.entrySet().removeIf(down -> !led || !down.getValue().lasts(seen.member(down.getKey())));
    Map<MemberId, ObservedMember> timed = new TreeMap<>(seen.members());
    members.keySet().retainAll(seen.ledger().ids(MemberState::mayStart));
    for (ObservedMember member : seen.membersWhere(MemberState::mayStart)) {
      if (led && !member.serves()) {
        long since =
            members.computeIfAbsent(member.id(), unused -> new Down(member.podUid(), now)).since();
        timed.put(member.id(), member.withDownFor(Duration.ofNanos(now - since)));
      }
    }
    return seen.withMembers(timed)
        .withLeaderlessFor(Duration.ofNanos(now - leaderlessSince.orElse(now)));
  }

  /** Time spent on receiving a copy of the data counts against no member. */
  public void excuse(MemberId id) {
    members.remove(id);
  }
}
