package dev.elected.quorum;

import dev.elected.quorum.Ledger.Restart;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * The part of a {@link Rollout} that picks among members that do not serve, or cannot be seen to.
 */
final class DownRestarts {
  /** Without a quorum, a running member may be one election away from serving. */
  private static final Duration ELECTION_PATIENCE = Duration.ofSeconds(30);

  private DownRestarts() {}

  static Optional<Step> begin(Situation now) {
    if (!now.safety().noRestartInFlight(now.ledger())) {
      return Optional.empty();
    }
    String wanted = now.wanted().revision();
    Optional<Step> broken =
        Rollout.restartable(now)
            .filter(
                member ->
                    member.fault().isPresent()
                        && member.runs(wanted)
                        && Rollout.isOnTrial(now, member))
            .findFirst()
            .map(
                member ->
                    Rollout.cannotStart(member)
                        .orElseThrow()
                        .recording(
                            now.ledger()
                                .withRestart(
                                    Optional.of(new Restart(member.id(), "", wanted, true)))));
    return broken
        .or(() -> tryWantedForRefusedPod(now))
        .or(
            () ->
                Rollout.outdated(now)
                    .filter(
                        member ->
                            !member.serves() && isOfNoUse(now, member) && !isStarting(now, member))
                    .min(
                        Comparator.comparing((Member member) -> member.fault().isEmpty())
                            .thenComparing(Member::podReady)
                            .thenComparing(member -> member.runs(now.ledger().goodRevision())))
                    .map(
                        member ->
                            Rollout.restart(
                                now,
                                member,
                                member.podReady()
                                    ? "first, as it does not answer"
                                    : "first, as it is down")));
  }

  private static Optional<Step> tryWantedForRefusedPod(Situation now) {
    return now.seen().seated(seat -> seat.mayStart() && !now.seen().lostDisk(seat)).stream()
        .filter(
            member ->
                member.podRefused() && !now.wanted().revision().equals(now.ledger().goodRevision()))
        .findFirst()
        .map(member -> Rollout.restart(now, member, "first, as it has no pod"));
  }

  /**
   * A member that is merely on its way back is not unhealthy, and is not to be put on trial for it.
   */
  static boolean isStarting(Situation now, Member member) {
    return !member.serves()
        && member.fault().isEmpty()
        && (member.terminating()
            || !Rollout.lasted(member.pod().flatMap(PodState::runningFor), ELECTION_PATIENCE))
        && member.downFor().plus(now.seen().leaderlessFor()).compareTo(ELECTION_PATIENCE) < 0;
  }

  /** Whether a member that does not serve may be stopped. */
  static boolean isOfNoUse(Situation now, Member member) {
    if (now.gate().filter(Gate::configIsCommitted).isPresent() || member.fault().isPresent()) {
      return true;
    }
    List<Member> voters = now.seen().seated(Seat::votes);
    return now.seen().leaderlessFor().compareTo(ELECTION_PATIENCE) >= 0
        && Rollout.lasted(member.pod().flatMap(PodState::runningFor), ELECTION_PATIENCE)
        && (voters.stream().noneMatch(Member::podReady) || mayRestartUnobserved(now, member));
  }

  /**
   * A Ready pod shows a quorum that the operator cannot see, perhaps because of the very settings
   * that the spec now takes back. It goes on only while the new revision lets it see.
   */
  private static boolean mayRestartUnobserved(Situation now, Member member) {
    return now.safety().readyPodsSurviveRestart(member.id(), now.seen(), now.traits())
        && now.seen().seated(Seat::votes).stream()
            .noneMatch(other -> Rollout.isOnTrial(now, other) && !other.serves());
  }
}
