package dev.elected.quorum.plan;

import dev.elected.api.Reason;
import dev.elected.quorum.Action;
import dev.elected.quorum.Quorum;
import dev.elected.quorum.Step;
import dev.elected.quorum.member.ObservedMember;
import java.time.Duration;
import java.util.Optional;

/**
 * A ZooKeeper member that syncs during a membership change can follow on with the old
 * configuration, or with a new one that never commits. Every later change waits for it to agree, so
 * the leader's configuration is committed again. That stops no member, and moves no vote.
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
        .filter(member -> due && quorum.isFollowedBy(member) && differs(now, member, quorum))
        .findFirst()
        .map(
            member ->
                Step.of(
                        Reason.CONFIG_VERSIONS_DIFFER,
                        "Member %s holds another configuration, so the leader's is committed again.",
                        member.id())
                    .doing(new Action.Restate(member.id(), quorum)));
  }

  private static boolean differs(PlanContext now, ObservedMember member, Quorum quorum) {
    return member
        .membership()
        .filter(held -> !now.safety().sharesConfigVersion(held, quorum))
        .isPresent();
  }
}
