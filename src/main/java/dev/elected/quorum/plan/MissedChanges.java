package dev.elected.quorum.plan;

import dev.elected.api.Reason;
import dev.elected.quorum.Action;
import dev.elected.quorum.Quorum;
import dev.elected.quorum.Step;
import dev.elected.quorum.member.Membership;
import dev.elected.quorum.member.ObservedMember;
import java.time.Duration;
import java.util.Optional;

/**
 * A ZooKeeper member that syncs while a membership change commits follows on with the old
 * configuration, until the next change or election. Every change waits for it to agree, so the same
 * configuration is committed again. That stops no member, and moves no vote.
 */
final class MissedChanges {
  /** A member that did get the change shows it well within this time. */
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private MissedChanges() {}

  static Optional<Step> restate(PlanContext now, QuorumCheck check) {
    Quorum quorum = check.quorum();
    boolean due =
        now.capabilities().missesChanges()
            && now.seen().failures().configVersionsStillFor().compareTo(PATIENCE) >= 0;
    return now
        .seen()
        .membersWhere(state -> state.joins() || quorum.membership().holds(state.id()))
        .stream()
        .filter(member -> due && quorum.isFollowedBy(member) && isBehind(member, quorum))
        .findFirst()
        .map(
            member ->
                Step.of(
                        Reason.CONFIG_VERSIONS_DIFFER,
                        "Member %s missed a membership change, so the configuration is committed again.",
                        member.id())
                    .doing(new Action.Restate(member.id(), quorum)));
  }

  private static boolean isBehind(ObservedMember member, Quorum quorum) {
    return member
        .membership()
        .filter(held -> version(held) < version(quorum.membership()))
        .isPresent();
  }

  private static long version(Membership held) {
    return held.version().orElse(0);
  }
}
