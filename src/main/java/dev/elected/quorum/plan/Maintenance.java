package dev.elected.quorum.plan;

import dev.elected.api.Reason;
import dev.elected.quorum.Action;
import dev.elected.quorum.DesiredState.Logins;
import dev.elected.quorum.Integrity;
import dev.elected.quorum.Step;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.member.MaintenanceNeed;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.ObservedMember;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.Optional;

/**
 * Maintenance of a running cluster. A member is paused while it is defragmented, so it counts as
 * down.
 */
final class Maintenance {
  private Maintenance() {}

  /**
   * Keeps the ledger's maintenance true to the member. At work it is silent, and so counts as down
   * anyway.
   */
  static Optional<Step> follow(PlanContext now) {
    return now.ledger()
        .defragmenting()
        .filter(id -> !now.seen().member(id).needs(MaintenanceNeed.DEFRAGMENTING))
        .map(
            id ->
                Step.of(Reason.DEFRAGMENTING, "Member %s has taken up its defragmentation.", id)
                    .recording(now.ledger().withDefragmenting(Optional.empty())));
  }

  static Optional<Step> finish(PlanContext now, QuorumCheck check) {
    return now.ledger().defragmenting().map(id -> defragment(now, check, id));
  }

  private static Step defragment(PlanContext now, QuorumCheck check, MemberId id) {
    if (check.toRestart(id).isPresent()) {
      return Step.of(Reason.DEFRAGMENTING, "The defragmentation of member %s is put off.", id)
          .recording(now.ledger().withDefragmenting(Optional.empty()));
    }
    return LeaderTransfer.before(now, check, id)
        .orElseGet(
            () ->
                Step.of(Reason.DEFRAGMENTING, "Defragmenting member %s.", id)
                    .doing(new Action.Defragment(id)));
  }

  static Optional<Step> begin(PlanContext now, QuorumCheck check) {
    boolean free =
        (now.idle() && now.resized())
            || (now.seen().failures().resizeIsStuck()
                && now.ledger().restart().isEmpty()
                && now.ledger().defragmenting().isEmpty()
                && now.ledger().ids(state -> state.phase() == MemberState.Phase.LEAVING).isEmpty());
    if (!free || check.toAdd().isPresent()) {
      return Optional.empty();
    }
    return now.seen().membersWhere(state -> state.votes() && state.runsHere()).stream()
        .filter(member -> member.needs(MaintenanceNeed.DEFRAGMENTING))
        .map(ObservedMember::id)
        .min(Comparator.comparing(check.quorum().leader()::equals))
        .map(
            id ->
                Step.of(Reason.DEFRAGMENTING, "Defragmenting member %s.", id)
                    .recording(now.ledger().withDefragmenting(Optional.of(id))));
  }

  /** A member that is down is not waited for: if it is still full, it raises the alarm again. */
  static Optional<Step> clearSpaceAlarm(PlanContext now, QuorumCheck check) {
    return check.quorum().status().needs().contains(MaintenanceNeed.SPACE_ALARM)
            && now.seen().expected().stream()
                .noneMatch(member -> member.needs(MaintenanceNeed.MORE_SPACE))
        ? Optional.of(
            Step.of(Reason.CLEARING_ALARM, "There is room again; clearing the NOSPACE alarm.")
                .doing(new Action.ClearAlarm(MaintenanceNeed.SPACE_ALARM, check.quorum())))
        : Optional.empty();
  }

  /** The alarm may name a healthy member, so only the comparison of their data counts. */
  static Optional<Step> clearCorruptionAlarm(PlanContext now, QuorumCheck check) {
    return check.quorum().status().needs().contains(MaintenanceNeed.CORRUPTION_ALARM)
            && now.seen().integrity().is(Integrity.State.SAME)
        ? Optional.of(
            Step.of(
                    Reason.CLEARING_ALARM,
                    "The voters hold the same data; clearing the CORRUPT alarm.")
                .doing(new Action.ClearAlarm(MaintenanceNeed.CORRUPTION_ALARM, check.quorum())))
        : Optional.empty();
  }

  /** From then on every member asks for the password, so each must take TLS. */
  static Optional<Step> enableAuthentication(PlanContext now, QuorumCheck check) {
    return EnumSet.of(Logins.DUE, Logins.IN_FORCE).contains(now.desired().logins())
            && Rollout.outdated(now).findAny().isEmpty()
            && now.ledger().tlsPhase().equals(now.desired().tls().goal())
            && check.quorum().status().needs().contains(MaintenanceNeed.AUTHENTICATION)
        ? Optional.of(
            Step.of(Reason.ENABLING_AUTHENTICATION, "Turning on user authentication.")
                .doing(new Action.EnableAuthentication(check.quorum())))
        : Optional.empty();
  }

  /** A cluster that may still serve anyone is not what its spec says. */
  static Optional<Step> awaitLogins(PlanContext now) {
    return switch (now.desired().logins()) {
      case OFF, IN_FORCE -> Optional.empty();
      case HANDING_OUT ->
          Optional.of(
              Step.waitFor(
                  Reason.ENABLING_AUTHENTICATION,
                  "Users and groups are given their logins before those are required."));
      case DUE ->
          Optional.of(
              Step.waitFor(
                  Reason.ENABLING_AUTHENTICATION,
                  "The leader has not yet confirmed that it requires logins and knows root."));
    };
  }

  static Optional<Step> setRootPassword(QuorumCheck check) {
    return check.quorum().status().needs().contains(MaintenanceNeed.ROOT_PASSWORD)
        ? Optional.of(
            Step.of(Reason.SETTING_ROOT_PASSWORD, "Setting root's password.")
                .doing(new Action.SetRootPassword(check.quorum())))
        : Optional.empty();
  }
}
