package dev.elected.quorum.plan;

import dev.elected.quorum.MemberState;
import dev.elected.quorum.ObservedMember;
import dev.elected.quorum.Step;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Restarts pods whose volumes are not the template's, as {@code spec.storage.log} comes or goes.
 * The StatefulSet makes no pod while one lacks a volume, and a claim cannot go while a pod has it.
 */
final class VolumeRestarts {
  private VolumeRestarts() {}

  static boolean areDue(PlanContext now) {
    return due(now).findAny().isPresent();
  }

  static Optional<Step> begin(PlanContext now, QuorumCheck check) {
    String why =
        now.ledger().logDisks().inTemplate()
            ? "to attach a log volume"
            : "to detach its log volume";
    // The ready voters fall short only where no spare is to be had.
    boolean covered = now.ledger().spare().isEmpty() || check.ready().containsAll(check.voters());
    return due(now)
        .filter(
            member ->
                member.serves()
                    ? now.idle() && now.resized() && covered
                    : now.ledger().restart().isEmpty())
        .min(
            Comparator.comparing(ObservedMember::serves)
                .thenComparing(member -> member.id().equals(check.quorum().leader())))
        .map(
            member ->
                check
                    .toRestart(member.id())
                    .filter(unused -> member.serves())
                    .orElse(Rollout.restart(now, member, why)));
  }

  /** Not where it would pause the cluster: that pod soon goes anyway, or can wait for a rollout. */
  private static Stream<ObservedMember> due(PlanContext now) {
    boolean wanted = now.ledger().logDisks().inTemplate();
    boolean spared = now.ledger().ids(MemberState::votes).size() <= 2;
    return now
        .seen()
        .membersWhere(state -> state.votes() && state.type() == MemberState.Type.REGULAR)
        .stream()
        .filter(member -> Rollout.mayStop(member) && member.location().logVolume() != wanted)
        .filter(member -> member.serves() ? !spared : member.fault().isPresent());
  }
}
