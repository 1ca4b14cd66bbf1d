package dev.elected.quorum.plan;

import dev.elected.api.Reason;
import dev.elected.quorum.Action;
import dev.elected.quorum.Step;
import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.ledger.LogDisks;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.member.ObservedMember;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Gives every pod a log volume, or none, as {@code spec.storage.log} comes or goes. A StatefulSet
 * has one list of volumes for all, and a claim cannot go while a pod has it.
 */
final class LogVolumes {
  private LogVolumes() {}

  /** Keeps the template true to the members. */
  static Optional<Step> follow(PlanContext now) {
    Ledger ledger = now.ledger();
    LogDisks logs = ledger.logDisks();
    boolean change =
        logs.inTemplate()
            ? isTakenBack(now)
            : areAwaited(now)
                && now.seen().expected().stream()
                    .allMatch(member -> member.disk().claimUids().size() > 1);
    return Optional.of(
            Step.of(
                    Reason.MOVING_MEMBER,
                    "New pods now get %s log volume.",
                    logs.inTemplate() ? "no" : "a")
                .recording(ledger.with(logs.withTemplate(!logs.inTemplate()))))
        .filter(unused -> change);
  }

  /** Whether a member has its log on a disk that its next pod would lack. */
  static boolean areAwaited(PlanContext now) {
    return !now.ledger().logDisks().inTemplate()
        && now.ledger().hasProvenLogDisk()
        && !isTakenBack(now);
  }

  /**
   * Only the spare has one, and the others can do without it. One of them may be stuck for its
   * volume.
   */
  private static boolean isTakenBack(PlanContext now) {
    Ledger ledger = now.ledger();
    return !now.desired().logDisk()
        && now.resized()
        && now.desired().size() > 1
        && ledger.ids(state -> !state.standsIn()).stream().noneMatch(ledger.logDisks()::includes);
  }

  /** Whether a move must keep its spare, and take no member, until the pods are as the template. */
  static boolean areDue(PlanContext now) {
    return areAwaited(now) || due(now).findAny().isPresent();
  }

  /** Makes the pod of a member again that cannot start as it is. */
  static Optional<Step> rescue(PlanContext now) {
    return mismatched(now)
        .filter(member -> member.fault().isPresent())
        .findFirst()
        .map(
            member ->
                Step.of(Reason.RESTARTING_MEMBER, "Restarting member %s %s.", member.id(), why(now))
                    .doing(
                        new Action.DeletePod(member.id(), member.podUid(), Action.Manner.DELETE)));
  }

  static Optional<Step> restart(PlanContext now, QuorumCheck check) {
    // The ready voters fall short only where no spare is to be had.
    boolean covered = now.ledger().spare().isEmpty() || check.ready().containsAll(check.voters());
    return due(now)
        .filter(member -> now.idle() && now.resized() && covered)
        .min(Comparator.comparing(member -> member.id().equals(check.quorum().leader())))
        .map(member -> check.toRestart(member.id()).orElse(Rollout.restart(now, member, why(now))));
  }

  private static String why(PlanContext now) {
    return now.ledger().logDisks().inTemplate()
        ? "to attach a log volume"
        : "to detach its log volume";
  }

  /**
   * Not one that is to be rebuilt anyway, nor where it would pause the cluster: that can wait for a
   * rollout.
   */
  private static Stream<ObservedMember> due(PlanContext now) {
    return mismatched(now)
        .filter(member -> member.disk().misfit().isEmpty())
        .filter(member -> member.serves() && now.ledger().ids(MemberState::votes).size() > 2);
  }

  private static Stream<ObservedMember> mismatched(PlanContext now) {
    LogDisks logs = now.ledger().logDisks();
    return now
        .seen()
        .membersWhere(state -> state.votes() && state.type() == MemberState.Type.REGULAR)
        .stream()
        .filter(Rollout::mayStop)
        .filter(member -> member.location().logVolume() != logs.inTemplate())
        .filter(member -> logs.inTemplate() || !logs.includes(member.id()));
  }
}
