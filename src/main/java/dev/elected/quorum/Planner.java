package dev.elected.quorum;

import dev.elected.api.Reason;
import dev.elected.quorum.Seat.Phase;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A pure function from the spec and one observation to the next safe step. */
public final class Planner {
  private final Traits traits;
  private final Safety safety;

  public Planner(Traits traits) {
    this(traits, Safety.ALL);
  }

  Planner(Traits traits, Safety safety) {
    this.traits = traits;
    this.safety = safety;
  }

  public Step next(Wanted wanted, Observation seen) {
    return seen.setbacks().applyTo(next(Situation.of(wanted, seen, traits, safety)));
  }

  private static Step next(Situation now) {
    return found(now)
        .or(() -> Recovery.next(now))
        .or(() -> Seating.sealFounders(now))
        .or(() -> hibernate(now))
        .or(() -> holdStillWithoutDisks(now))
        .or(() -> Rollout.follow(now))
        .or(() -> Upkeep.follow(now))
        .or(() -> Rewiring.turnBack(now))
        .or(() -> GoodRevision.follow(now))
        .or(() -> now.gate().flatMap(gate -> Seating.followConfiguration(now, gate)))
        .or(
            () ->
                now.firstThatMoves(
                    now.gate().map(gate -> changes(now, gate)).orElseGet(() -> repairs(now))))
        .orElseGet(() -> rest(now));
  }

  /**
   * Most urgent first: repairs come before edits, so that a change never deepens an outage. Each
   * part guards itself, so one that has to wait does not hold up a later one that would end the
   * wait.
   */
  private static List<Step> changes(Situation now, Gate gate) {
    Optional<Step> roll = Rollout.beginForServingMember(now, gate);
    return Stream.of(
            Succession.fromStoppingLeader(now, gate),
            Upkeep.enableAuthentication(gate),
            Upkeep.clearSpaceAlarm(now, gate),
            Upkeep.clearCorruptionAlarm(now, gate),
            Joins.yieldToVoter(now),
            GoodRevision.rescue(now),
            Removals.beginForDownMember(now, gate),
            Rollout.finish(now),
            DownRestarts.begin(now),
            roll.filter(unused -> now.wanted().restartsFirst()),
            Removals.finish(now, gate),
            Remains.discard(now, gate),
            Joins.finish(now, gate),
            Upkeep.finish(now, gate),
            Succession.onRequest(now, gate),
            Rewiring.readdress(now, gate),
            Joins.begin(now, gate),
            Removals.beginForServingMember(now, gate),
            roll,
            Rollout.beginToReconnect(now, gate),
            Rewiring.advance(now, gate),
            Upkeep.begin(now, gate),
            Succession.toPreferred(now, gate))
        .flatMap(Optional::stream)
        .toList();
  }

  /** Without a quorum, only a member that cannot serve as it is may be touched. */
  private static List<Step> repairs(Situation now) {
    return Stream.of(
            Remains.recall(now),
            Joins.yieldToVoter(now),
            GoodRevision.rescue(now),
            Rollout.finish(now),
            DownRestarts.begin(now))
        .flatMap(Optional::stream)
        .toList();
  }

  private static Optional<Step> found(Situation now) {
    if (now.ledger().founders() > 0) {
      return Optional.empty();
    }
    Optional<Refounding> restore = now.wanted().restore().map(Refounding::restore);
    int founders =
        restore.isPresent() ? 1 : Math.min(now.wanted().size(), now.traits().mostFounders());
    List<Seat> seats =
        MemberId.upTo(founders).stream().map(id -> Seat.of(id, Phase.FOUNDING)).toList();
    boolean asleep = now.wanted().hibernate();
    var ledger =
        new Ledger(
            now.ledger().sequence(),
            founders,
            seats,
            now.wanted().revision(),
            Optional.empty(),
            Optional.empty(),
            asleep,
            now.wanted().tls().goal(),
            Optional.empty(),
            restore);
    return Optional.of(
        Step.of(Reason.FOUNDING, "Founding a cluster of %d.", founders).recording(ledger));
  }

  private static Optional<Step> hibernate(Situation now) {
    Ledger ledger = now.ledger();
    if (!now.wanted().hibernate()) {
      return ledger.asleep()
          ? Optional.of(
              Step.of(Reason.WAKING, "Starting all members.").recording(ledger.withAsleep(false)))
          : Optional.empty();
    }
    Step asleep =
        Step.waitFor(Reason.HIBERNATED, "spec.hibernate is set: the pods stop and the data stays.");
    return Optional.of(
        ledger.asleep()
            ? asleep
            : asleep.recording(
                ledger
                    .withAsleep(true)
                    .withRestart(Optional.empty())
                    .withSwitchover(Optional.empty())));
  }

  /** What is left may be the only copy of the data. */
  private static Optional<Step> holdStillWithoutDisks(Situation now) {
    if (now.gate().isPresent()) {
      return Optional.empty();
    }
    Predicate<Seat> mayVote = now.traits()::mayVote;
    return enoughDisks(now, Seat::votes) || enoughDisks(now, mayVote)
        ? Optional.empty()
        : Optional.of(
            Step.waitFor(
                Reason.DISKS_LOST,
                "The disks of members %s are gone, and the rest cannot form a quorum. Nothing is changed."
                    + " Put those disks back if you can.",
                now.ledger().ids(mayVote.and(now.seen()::lostDisk))));
  }

  private static boolean enoughDisks(Situation now, Predicate<Seat> voters) {
    return now.safety()
        .enoughDisksRemain(
            now.ledger().ids(voters).size(),
            now.ledger().ids(voters.and(now.seen()::lostDisk)).size());
  }

  /** With nothing to do, names whatever still keeps the cluster from being whole. */
  private static Step rest(Situation now) {
    List<Member> members = now.seen().seated(Seat::mayStart);
    Optional<Step> founding =
        now.seen().seated(seat -> seat.phase() == Phase.FOUNDING).stream()
            .min(Comparator.comparing(member -> Rollout.cannotStart(member).isEmpty()))
            .map(
                member ->
                    Rollout.cannotStart(member)
                        .orElseGet(
                            () ->
                                Step.waitFor(
                                    Reason.FOUNDING,
                                    "Waiting for member %s to start.",
                                    member.id())));
    Optional<Step> refused =
        members.stream().filter(Member::podRefused).findFirst().flatMap(Rollout::cannotStart);
    if (now.gate().isEmpty()) {
      return founding.or(() -> refused).orElseGet(() -> leaderless(now, members));
    }
    return founding
        .or(() -> refused)
        .or(
            () ->
                now.seen()
                    .integrity()
                    .objection()
                    .filter(
                        unused ->
                            !(now.seen().integrity().is(Integrity.State.UNCHECKED)
                                && now.resized()
                                && now.seen().votersToReplace().isEmpty())))
        .or(now.gate().get()::toAdd)
        .or(
            () ->
                members.stream()
                    .filter(member -> !member.podReady())
                    .findFirst()
                    .map(
                        member ->
                            Rollout.cannotStart(member)
                                .orElseGet(
                                    () ->
                                        Step.waitFor(
                                            Reason.CATCHING_UP,
                                            "The pod of member %s is not Ready yet.",
                                            member.id()))))
        .orElseGet(() -> Step.waitFor(Reason.SETTLED, "Every member serves."));
  }

  private static Step leaderless(Situation now, List<Member> members) {
    List<MemberId> silent =
        members.stream().filter(member -> member.report().isEmpty()).map(Member::id).toList();
    String rest =
        ", so no member is added or removed."
            + (silent.isEmpty() ? "" : " These do not answer: " + silent + ".");
    return now.seen().quorumMayServe()
        ? Step.waitFor(
            Reason.LEADER_NOT_OBSERVED,
            "A quorum may serve, but the operator cannot confirm its leader%s",
            rest)
        : Step.waitFor(Reason.NO_LEADER, "No leader has a quorum%s", rest);
  }
}
