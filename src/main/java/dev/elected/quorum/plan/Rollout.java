package dev.elected.quorum.plan;

import dev.elected.api.Reason;
import dev.elected.quorum.Action;
import dev.elected.quorum.Action.Manner;
import dev.elected.quorum.FailureHistory;
import dev.elected.quorum.Integrity;
import dev.elected.quorum.Safety;
import dev.elected.quorum.Step;
import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.ledger.Ledger.Restart;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.ObservedMember;
import dev.elected.quorum.member.PodState;
import dev.elected.quorum.member.Role;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Restarts members onto the wanted revision, one at a time: those that are down first, the leader
 * last. A member that the revision breaks stays the restart in flight, so no other follows it.
 */
final class Rollout {
  /** A server that rejects its settings exits well within this time. */
  static final Duration SURVIVAL = Duration.ofSeconds(10);

  /** A new pod's address takes far less than this to work. */
  private static final Duration UNOBSERVED = Duration.ofSeconds(10);

  private Rollout() {}

  /** Keeps the ledger's restart true to the pods. */
  static Optional<Step> follow(PlanContext now) {
    Ledger ledger = now.ledger();
    Ledger next =
        ledger.withRestart(ledger.restart().flatMap(restart -> stillInFlight(now, restart)));
    if (!next.equals(ledger)) {
      MemberId id = ledger.restart().orElseThrow().member();
      boolean begun = !now.seen().member(id).hasPod(ledger.restart().get().oldPodUid());
      String ended =
          begun ? "The restart of member %s is over." : "The restart of member %s is put off.";
      String news = next.restart().isPresent() ? "Waiting for the new pod of member %s." : ended;
      return Optional.of(Step.of(Reason.RESTARTING_MEMBER, news, id).recording(next));
    }
    return Optional.empty();
  }

  private static Optional<Restart> stillInFlight(PlanContext now, Restart restart) {
    ObservedMember member = now.seen().member(restart.member());
    boolean current = restart.revision().equals(now.desired().revision());
    if (now.ledger()
        .stateOf(member.id())
        .filter(state -> state.mayStart() && !now.seen().lostDisk(state))
        .isEmpty()) {
      return Optional.empty();
    }
    var onWanted =
        new Restart(
            member.id(),
            restart.oldPodUid(),
            now.desired().revision(),
            restart.recreated() && !member.podRefused());
    if (member.podRefused()) {
      // The wanted revision may be what Kubernetes would take.
      return Optional.of(onWanted)
          .filter(unused -> !now.desired().revision().equals(now.ledger().goodRevision()));
    }
    if (member.pod().isEmpty() || member.terminating()) {
      // A pod on a dead node counts as down anyway, and must not pin an unproven template.
      return Optional.of(onWanted).filter(unused -> !member.overdue());
    }
    if (member.hasPod(restart.oldPodUid())) {
      return Optional.of(restart).filter(unused -> current && stillSafe(now, member));
    }
    PodState pod = member.pod().get();
    boolean done =
        !member.runs(now.desired().revision())
            || (member.serves()
                ? member.role() == Role.LEARNER || lasted(pod.readyFor(), now.desired().minReady())
                : now.check().isEmpty()
                    && !member.podReady()
                    && lasted(pod.runningFor(), SURVIVAL));
    return done
        ? Optional.empty()
        : Optional.of(new Restart(member.id(), restart.oldPodUid(), restart.revision(), true));
  }

  private static boolean stillSafe(PlanContext now, ObservedMember member) {
    return mayStop(member)
        && !holdsUpResize(now, member)
        && (member.serves()
            ? (now.restartsFirst() || now.safety().noOtherChangeInFlight(now.ledger()))
                && now.check().filter(check -> check.toRestart(member.id()).isEmpty()).isPresent()
            : UnhealthyRestarts.cannotServe(now, member));
  }

  /** Its pod cannot be deleted, and a resize waits behind that. */
  private static boolean holdsUpResize(PlanContext now, ObservedMember member) {
    return !now.resized()
        && !now.restartsFirst()
        && now.seen()
            .failures()
            .keepsFailing(new Action.DeletePod(member.id(), member.podUid(), Manner.EVICT));
  }

  static Optional<Step> finish(PlanContext now) {
    return now.ledger()
        .restart()
        .map(restart -> finish(now, restart, now.seen().member(restart.member())));
  }

  private static Step finish(PlanContext now, Restart restart, ObservedMember member) {
    Step restarting = Step.waitFor(Reason.RESTARTING_MEMBER, "Restarting member %s.", member.id());
    if (!member.hasPod(restart.oldPodUid()) || member.terminating()) {
      String back = "Member %s serves again; its pod must be Ready for spec.minReadySeconds.";
      return cannotStart(member)
          .or(() -> cannotBeObserved(member))
          .orElse(
              member.serves() && restart.recreated()
                  ? Step.waitFor(Reason.RESTARTING_MEMBER, back, member.id())
                  : restarting);
    }
    Manner manner = budgetAllows(now, member) ? Manner.EVICT : Manner.DELETE;
    return now.check()
        .flatMap(check -> LeaderTransfer.before(now, check, member.id()))
        .orElse(restarting.doing(new Action.DeletePod(member.id(), restart.oldPodUid(), manner)));
  }

  /** The budget counts only Ready pods, and allows nothing for two voters or during a resize. */
  private static boolean budgetAllows(PlanContext now, ObservedMember member) {
    return member.podReady()
        && Safety.ALL.noOtherChangeInFlight(now.ledger())
        && now.check()
            .map(check -> check.voters().size() > 2 && check.quorum().isFollowedBy(member))
            .orElse(now.seen().voters().size() > 2 && member.fault().isEmpty());
  }

  /**
   * An etcd member can take a healthy peer for disconnected until one of the two restarts. Where
   * every voter does, and so declines a change, one follower restarts, once. A member that is being
   * removed still votes meanwhile.
   */
  static Optional<Step> beginToReconnect(PlanContext now, QuorumCheck check) {
    FailureHistory failures = now.seen().failures();
    List<ObservedMember> voters = now.seen().voters();
    Duration stuckFor = failures.resizeStuckFor().minusSeconds(1);
    boolean due =
        failures.everyVoterKeepsDeclining()
            && now.restartsFirst()
            && now.ledger().restart().isEmpty()
            && check.voters().size() > 2
            && voters.stream().allMatch(voter -> lasted(voter.runningFor(), stuckFor));
    return voters.stream()
        .filter(voter -> due && !voter.id().equals(check.quorum().leader()))
        .filter(voter -> mayStop(voter) && check.toRestart(voter.id()).isEmpty())
        .findFirst()
        .map(voter -> restart(now, voter, "so that it connects to its peers afresh"));
  }

  static Optional<Step> beginForServingMember(PlanContext now, QuorumCheck check) {
    boolean due =
        !now.seen().integrity().is(Integrity.State.CHECKING)
            && (now.restartsFirst()
                ? now.safety().noRestartInFlight(now.ledger())
                    && now.ledger().defragmenting().isEmpty()
                : now.idle() && now.resized());
    MemberId leader = check.quorum().leader();
    String why =
        check.voters().size() > 2
            ? "for revision " + now.desired().revision()
            : "with fewer than three voters: the cluster will pause";
    // One that refuses the operator's login goes before others, to which a bad setting would
    // spread.
    return outdated(now)
        .filter(member -> due && member.serves())
        .min(
            Comparator.comparing(ObservedMember::podReady)
                .thenComparing(member -> member.error().isEmpty())
                .thenComparing(member -> member.id().equals(leader))
                .thenComparing(member -> check.agrees(member.id())))
        .map(member -> check.toRestart(member.id()).orElse(restart(now, member, why)));
  }

  static Step restart(PlanContext now, ObservedMember member, String why) {
    var restart = new Restart(member.id(), member.podUid(), now.desired().revision(), false);
    return Step.of(Reason.RESTARTING_MEMBER, "Restarting member %s %s.", member.id(), why)
        .recording(now.ledger().withRestart(Optional.of(restart)));
  }

  private static Optional<Step> cannotBeObserved(ObservedMember member) {
    return member.unobservable() && lasted(member.pod().flatMap(PodState::readyFor), UNOBSERVED)
        ? Optional.of(
            Step.waitFor(
                Reason.MEMBER_UNOBSERVABLE,
                "Member %s is Ready, but the operator cannot use it: %s",
                member.id(),
                member.error()))
        : Optional.empty();
  }

  static Optional<Step> cannotStart(ObservedMember member) {
    if (member.podRefused()) {
      return Optional.of(
          Step.waitFor(
              Reason.POD_REFUSED, "Member %s has no pod. %s", member.id(), member.error()));
    }
    Optional<String> sidecar =
        member
            .pod()
            .filter(pod -> pod.fails(PodState.FaultKind.SIDECAR) && !pod.terminating())
            .flatMap(PodState::fault)
            .map(PodState.Fault::cause);
    String message = "Member %s cannot start: %s";
    return member
        .fault()
        .or(() -> sidecar)
        .map(fault -> Step.waitFor(Reason.MEMBER_CANNOT_START, message, member.id(), fault));
  }

  /** Whether a failure of this member may be the rollout's doing. */
  static boolean runsUnprovenRevision(PlanContext now, ObservedMember member) {
    return (member.pod().isPresent()
            && !member.runs(now.ledger().goodRevision())
            && member.runs(now.desired().revision()))
        || now.ledger().restartOf(member.id()).filter(Restart::recreated).isPresent();
  }

  /** A deleted claim lasts only as long as its pod. */
  static boolean mayStop(ObservedMember member) {
    return member.pod().isPresent() && !member.terminating() && !member.disk().deleted();
  }

  static Stream<ObservedMember> restartable(PlanContext now) {
    return now.startable().filter(Rollout::mayStop);
  }

  static Stream<ObservedMember> outdated(PlanContext now) {
    return restartable(now)
        .filter(member -> !member.runs(now.desired().revision()) && !holdsUpResize(now, member));
  }

  static boolean lasted(Optional<Duration> time, Duration least) {
    return time.filter(lasted -> lasted.compareTo(least) >= 0).isPresent();
  }
}
