package dev.elected.quorum;

import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.MemberStatus;
import dev.elected.quorum.member.Membership;
import dev.elected.quorum.member.ObservedMember;
import dev.elected.quorum.member.Role;
import java.util.Comparator;
import java.util.Optional;

/** A leader that a majority of its own configuration follows. */
public record Quorum(MemberId leader, MemberStatus status, long term, Membership membership) {

  public static Optional<Quorum> in(Observation seen) {
    return in(seen, Safety.ALL);
  }

  // A leader that is cut off goes on claiming the role, so only the highest term counts.
  public static Optional<Quorum> in(Observation seen, Safety safety) {
    return seen.members().values().stream()
        .filter(member -> member.role() == Role.LEADER)
        .flatMap(member -> claimOf(member).stream())
        .max(Comparator.comparingLong(Quorum::term))
        .filter(claim -> claim.term >= seen.lastTerm())
        .filter(claim -> safety.majorityBacksLeader(claim, seen));
  }

  private static Optional<Quorum> claimOf(ObservedMember member) {
    MemberStatus status = member.status().orElseThrow();
    return status
        .membership()
        .filter(held -> held.engineId(member.id()).equals(Optional.of(status.engineId())))
        .filter(held -> status.term().isPresent())
        .map(held -> new Quorum(member.id(), status, status.term().getAsLong(), held));
  }

  /** Whether the member follows this leader in this term, as far as its engine tells. */
  public boolean isFollowedBy(ObservedMember member) {
    return member.serves()
        && Safety.ALL.followsLeader(member, this)
        && Safety.ALL.sharesTerm(member, this);
  }

  public int majority() {
    return Membership.majorityOf(membership.voters().size());
  }
}
