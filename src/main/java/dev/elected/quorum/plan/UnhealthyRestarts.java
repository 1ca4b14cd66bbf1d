package dev.elected.quorum.plan;

import dev.elected.quorum.Step;
import dev.elected.quorum.ledger.Ledger.Restart;
import dev.elected.quorum.member.ObservedMember;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * The part of a {@link Rollout} that picks among members that do not serve, or cannot be seen to.
 */
final class UnhealthyRestarts {
  /** Without a quorum, a running member may be one election away from serving. */
  private static final Duration ELECTION_PATIENCE = Duration.ofSeconds(30);

  /** On a busy node, a server may take this long to load its data and take part in an election. */
  private static final Duration START_PATIENCE = Duration.ofSeconds(60);

  private UnhealthyRestarts() {}

  static Optional<Step> begin(PlanContext now) {
    if (!now.safety().noRestartInFlight(now.ledger())) {
      return Optional.empty();
    }
    String wanted = now.desired().revision();
    Optional<ObservedMember> broken =
        Rollout.restartable(now)
            .filter(member -> member.fault().isPresent() && member.runs(wanted))
            .filter(member -> Rollout.runsUnprovenRevision(now, member))
            .findFirst();
    if (broken.isPresent()) {
      var onTrial = new Restart(broken.get().id(), "", wanted, true);
      return Rollout.cannotStart(broken.get())
          .map(step -> step.recording(now.ledger().withRestart(Optional.of(onTrial))));
    }
    return tryWantedForRefusedPod(now).or(() -> restartOutdated(now));
  }

  private static Optional<Step> restartOutdated(PlanContext now) {
    return Rollout.outdated(now)
        .filter(member -> !member.serves() && cannotServe(now, member) && !isStarting(now, member))
        .min(
            Comparator.comparing((ObservedMember member) -> member.fault().isEmpty())
                .thenComparing(ObservedMember::podReady)
                .thenComparing(member -> member.runs(now.ledger().goodRevision())))
        .map(
            member ->
                Rollout.restart(
                    now,
                    member,
                    "first, as it " + (member.podReady() ? "does not answer" : "is down")));
  }

  private static Optional<Step> tryWantedForRefusedPod(PlanContext now) {
    return now.startable()
        .filter(
            member ->
                member.podRefused()
                    && !now.desired().revision().equals(now.ledger().goodRevision()))
        .findFirst()
        .map(member -> Rollout.restart(now, member, "first, as it has no pod"));
  }

  /**
   * A member that is merely on its way back is not unhealthy, and is not to be put on trial for it.
   */
  static boolean isStarting(PlanContext now, ObservedMember member) {
    return !member.serves()
        && member.fault().isEmpty()
        && (member.terminating() || !Rollout.lasted(member.runningFor(), ELECTION_PATIENCE))
        && member.downFor().plus(now.seen().leaderlessFor()).compareTo(ELECTION_PATIENCE) < 0;
  }

  /**
   * Members answer at different moments, so one may serve in a quorum that the rest do not show.
   */
  static boolean electionMayBeEnding(PlanContext now) {
    return now.seen().voters().stream().anyMatch(ObservedMember::serves)
        && now.seen().leaderlessFor().compareTo(ELECTION_PATIENCE) < 0;
  }

  /** Whether a member that does not serve may be stopped. */
  static boolean cannotServe(PlanContext now, ObservedMember member) {
    if (now.check().filter(QuorumCheck::configIsCommitted).isPresent()
        || member.fault().isPresent()) {
      return true;
    }
    List<ObservedMember> voters = now.seen().voters();
    return now.seen().leaderlessFor().compareTo(ELECTION_PATIENCE) >= 0
        && Rollout.lasted(member.runningFor(), ELECTION_PATIENCE)
        && !mayRegainQuorum(now, member)
        && (voters.stream().noneMatch(ObservedMember::podReady)
            || mayRestartUnobserved(now, member));
  }

  /**
   * The good revision has formed a quorum before, and the wanted one has not. So no member gives up
   * the one for the other while a voter is still on its way back on it.
   */
  private static boolean mayRegainQuorum(PlanContext now, ObservedMember member) {
    String good = now.ledger().goodRevision();
    return member.runs(good)
        && !good.equals(now.desired().revision())
        && now.seen().voters().stream()
            .filter(voter -> voter.fault().isEmpty() && !voter.podRefused() && !voter.overdue())
            .anyMatch(
                voter ->
                    voter.pod().isEmpty()
                        || voter.terminating()
                        || (voter.runs(good)
                            && !Rollout.lasted(voter.runningFor(), START_PATIENCE)));
  }

  /**
   * A Ready pod shows a quorum that the operator cannot see, perhaps because of the very settings
   * that the spec now takes back. It goes on only while the new revision lets it see.
   */
  private static boolean mayRestartUnobserved(PlanContext now, ObservedMember member) {
    return now.safety().readyPodsSurviveRestart(member.id(), now.seen(), now.capabilities())
        && now.seen().voters().stream()
            .noneMatch(other -> Rollout.runsUnprovenRevision(now, other) && !other.serves());
  }
}
