package dev.elected.quorum.plan;

import dev.elected.api.Reason;
import dev.elected.quorum.Action;
import dev.elected.quorum.Action.Manner;
import dev.elected.quorum.Step;
import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.ledger.Ledger.Restart;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.ObservedMember;
import dev.elected.quorum.member.PodState;
import java.util.List;
import java.util.Optional;

/** Decides which revision a pod gets when it is recreated outside a planned restart. */
final class GoodRevision {
  private GoodRevision() {}

  static Optional<Step> follow(PlanContext now) {
    return provenRevision(now)
        .filter(revision -> !revision.isEmpty() && !revision.equals(now.ledger().goodRevision()))
        .map(
            revision ->
                Step.of(Reason.RESTARTING_MEMBER, "New pods now get revision %s.", revision)
                    .recording(now.ledger().withGoodRevision(revision)));
  }

  /**
   * Until the last member's turn, any other pod that is recreated gets the revision that all of
   * them once ran: one that suits the first member may yet find no node for the second.
   */
  private static Optional<String> provenRevision(PlanContext now) {
    Ledger ledger = now.ledger();
    String wanted = now.desired().revision();
    if (ledger.allFounding()) {
      return Optional.of(wanted);
    }
    // A joiner that has no pod says nothing for or against a revision.
    List<ObservedMember> members =
        now.seen()
            .membersWhere(
                state -> state.needsPod() && !(state.joins() && now.member(state).pod().isEmpty()));
    Optional<MemberId> last =
        ledger.restart().filter(restart -> restart.revision().equals(wanted)).map(Restart::member);
    if (members.stream()
        .allMatch(
            member ->
                last.equals(Optional.of(member.id()))
                    || (member.runs(wanted) && member.serves()))) {
      return Optional.of(wanted);
    }
    String revision = members.get(0).pod().map(PodState::revision).orElse("");
    boolean shared =
        members.stream()
            .allMatch(member -> member.runs(revision) && member.serves() && !member.terminating());
    return Optional.of(revision).filter(unused -> last.isEmpty() && shared);
  }

  /** Gives the good revision back to a pod that cannot start on another one. */
  static Optional<Step> rescue(PlanContext now) {
    Ledger ledger = now.ledger();
    if (ledger.restart().filter(restart -> !restart.recreated()).isPresent()) {
      return Optional.empty();
    }
    String news = "Member %s cannot start, and returns to revision %s.";
    return Rollout.restartable(now)
        .filter(member -> member.fault().isPresent() && !member.runs(ledger.goodRevision()))
        .filter(member -> needsGoodRevision(now, member))
        .findFirst()
        .map(
            member ->
                Step.of(Reason.RESTARTING_MEMBER, news, member.id(), ledger.goodRevision())
                    .doing(new Action.DeletePod(member.id(), member.podUid(), Manner.DELETE)));
  }

  private static boolean needsGoodRevision(PlanContext now, ObservedMember member) {
    Ledger ledger = now.ledger();
    boolean anotherIsOnTrial =
        ledger.restart().filter(restart -> !restart.member().equals(member.id())).isPresent();
    List<ObservedMember> voters = now.seen().voters();
    boolean quorumNeedsIt =
        now.check().isEmpty()
            && voters.size() > 2
            && voters.stream().noneMatch(other -> UnhealthyRestarts.isStarting(now, other))
            && !UnhealthyRestarts.electionMayBeEnding(now)
            && voters.stream()
                .filter(other -> other.runs(ledger.goodRevision()))
                .anyMatch(other -> Rollout.lasted(other.runningFor(), Rollout.SURVIVAL));
    return ledger.goodRevision().equals(now.desired().revision())
        || anotherIsOnTrial
        || quorumNeedsIt;
  }
}
