package dev.elected.quorum.plan;

import dev.elected.api.Reason;
import dev.elected.quorum.Integrity;
import dev.elected.quorum.Step;
import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.ledger.MemberState.Phase;
import dev.elected.quorum.ledger.Replacement;
import dev.elected.quorum.member.Disk;
import dev.elected.quorum.member.MaintenanceNeed;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.ObservedMember;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.stream.Collectors;

/**
 * Gives members that serve new disks, and keeps the voters' number up meanwhile. A spare joins
 * first. Then each member in turn leaves, and joins again under its own ID. The spare leaves last.
 *
 * <p>The spare gets the storage and the node that were asked for. So it is the spare that fails if
 * those will not do, before any other member has been touched.
 */
final class Moves {
  /** Longer than an election or a restart takes. */
  static final Duration OUTAGE = Duration.ofSeconds(30);

  private Moves() {}

  /** Keeps the ledger's spare and requests true to the spec. */
  static Optional<Step> follow(PlanContext now) {
    Ledger ledger = now.ledger();
    Optional<MemberState> ordinary =
        ledger.spare().filter(spare -> !now.desired().spare().equals(Optional.of(spare.id())));
    if (ordinary.isPresent()) {
      return Optional.of(
          Step.of(
                  Reason.MOVING_MEMBER,
                  "spec.replicas has changed, so member %s is no spare any more.",
                  ordinary.get().id())
              .recording(ledger.with(ordinary.get().as(MemberState.Type.REGULAR))));
    }
    List<MemberId> done = ledger.ids(state -> state.votes() && !state.markedForReplacement());
    Map<Boolean, List<Replacement>> over =
        ledger.replacements().stream()
            .collect(
                Collectors.partitioningBy(
                    asked ->
                        done.contains(asked.member()) || !now.desired().includes(asked.member())));
    return over.getOrDefault(true, List.of()).stream()
        .findFirst()
        .map(
            asked ->
                Step.of(
                        Reason.MOVING_MEMBER,
                        "The replacement of member %s is over.",
                        asked.member())
                    .recording(ledger.withReplacements(over.getOrDefault(false, List.of()))));
  }

  static Optional<Step> next(PlanContext now, QuorumCheck check) {
    if (!now.idle() || !now.resized()) {
      return Optional.empty();
    }
    Optional<MemberState> spare = now.ledger().spare();
    if (spare.isEmpty()) {
      return MoveOrder.next(now)
          .filter(unused -> !otherWorkIsDue(now))
          .flatMap(first -> addSpare(now, check, first));
    }
    if (!spare.get().votes()) {
      return Optional.empty();
    }
    Optional<String> dismissal = whyDismiss(now, spare.get());
    if (dismissal.isPresent()) {
      return Optional.of(relieve(now, check, spare.get(), dismissal.get()));
    }
    return MoveOrder.toLeave(now)
        .filter(unused -> !otherWorkIsDue(now) && !LogVolumes.areDue(now))
        .map(state -> relieve(now, check, state, whyRebuild(now, state).orElseThrow()));
  }

  private static Optional<Step> addSpare(PlanContext now, QuorumCheck check, MemberState first) {
    MemberId id = now.desired().spare().orElse(null);
    if (id == null) {
      return Optional.of(
          Step.waitFor(
              Reason.NO_ROOM_FOR_SPARE,
              "Member %s is to be rebuilt, and no member ID is left for a spare.",
              first.id()));
    }
    if (now.ledger().stateOf(id).isPresent()
        || !check.quorum().membership().misaddressed().isEmpty()) {
      return Optional.empty();
    }
    Step adding = Joins.add(now, check, MemberState.of(id, MemberState.Type.SPARE, Phase.ADDING));
    return Optional.of(
        adding.withLedger(adding.ledger().map(next -> next.withSpareHasServed(false))));
  }

  private static Step relieve(PlanContext now, QuorumCheck check, MemberState state, String cause) {
    if (!now.safety().mayChooseAmongDisks(now.seen().integrity())) {
      return now.seen().integrity().objection().orElseThrow();
    }
    if (!now.safety().enoughVotersStayReady(state.id(), check.ready(), now.desired().size())) {
      return check
          .toAdd()
          .orElse(
              Step.waitFor(
                  Reason.CATCHING_UP,
                  "Member %s stays until the other voters' pods are Ready.",
                  state.id()));
    }
    Step leaving = Removals.leave(now, check, state, cause);
    return leaving.withLedger(leaving.ledger().map(next -> next.withSpareHasServed(true)));
  }

  /**
   * Whether this one is to be rebuilt and stays down, while a spare does its work on the new
   * storage.
   */
  static boolean hasBeenRelieved(PlanContext now, MemberState state) {
    ObservedMember member = now.member(state);
    return state.votes()
        && member.disk().misfit().isPresent()
        && member.downFor().compareTo(OUTAGE) >= 0
        && !member.loading()
        && member.runs(now.ledger().goodRevision())
        && now.ledger()
            .spare()
            .filter(
                spare ->
                    spare.votes() && now.member(spare).serves() && whyRebuild(now, spare).isEmpty())
            .isPresent();
  }

  /** A member that was rebuilt beside the spare cannot go back to its node with an ordinary pod. */
  static Optional<Step> makeRoom(PlanContext now, QuorumCheck check) {
    return now.ledger()
        .spare()
        .filter(spare -> spare.votes() && now.resized())
        .flatMap(
            spare ->
                now.seen().voters().stream()
                    .filter(
                        voter ->
                            !voter.id().equals(spare.id())
                                && voter.fault().filter(Moves::isCrowdedOut).isPresent())
                    .findFirst()
                    .map(
                        voter ->
                            Removals.leave(
                                now, check, spare, "member " + voter.id() + " may need its node")));
  }

  private static boolean isCrowdedOut(String cause) {
    return cause.contains("anti-affinity rules");
  }

  static Optional<Step> awaitTurn(PlanContext now) {
    return MoveOrder.next(now)
        .map(
            state ->
                Step.waitFor(
                    Reason.MOVING_MEMBER,
                    "Member %s is moved once other work is done.",
                    state.id()));
  }

  /** Why that member needs new disks, if it does. */
  static Optional<String> whyRebuild(PlanContext now, MemberState state) {
    Disk disk = now.member(state).disk();
    if (disk.deleted()) {
      return Optional.of("its claim was deleted");
    }
    return state.markedForReplacement()
        ? Optional.of("its replacement was asked for")
        : disk.misfit();
  }

  /** Why the spare should go, if it should. A later one may take its place. */
  static Optional<String> whyDismiss(PlanContext now, MemberState spare) {
    Optional<MemberState> next = MoveOrder.next(now);
    if (next.isEmpty()) {
      return Optional.of("no member is left to move")
          .filter(unused -> !spare.votes() || !LogVolumes.areDue(now));
    }
    if (!spare.votes() && (otherWorkIsDue(now) || !now.resized())) {
      return Optional.of("other work comes before the move");
    }
    boolean elsewhere =
        Placements.isAstray(now, now.member(spare))
            || (spare.votes()
                && now.ledger().spareHasServed()
                && MoveOrder.spareIsInTheWay(now, spare));
    return whyRebuild(now, spare)
        .or(
            () ->
                Optional.of("member " + next.get().id() + " needs a spare on another node")
                    .filter(unused -> elsewhere));
  }

  /**
   * Whether this voter is to leave only in the course of a move, once another votes in its place.
   */
  static boolean awaitsRelief(PlanContext now, MemberState state) {
    ObservedMember member = now.member(state);
    boolean onTrial =
        !member.runs(now.ledger().goodRevision()) && member.runs(now.desired().revision());
    boolean up =
        member.serves()
            || (!now.seen().lostDisk(state)
                && !member.disk().unbound()
                && (onTrial || member.downFor().compareTo(OUTAGE) < 0));
    if (!state.votes()
        || !up
        || now.damaged(state.id())
        || now.seen().integrity().is(Integrity.State.DISPUTED)) {
      return false;
    }
    return state.standsIn()
        || (now.desired().includes(state.id()) && !goesWithoutSpare(now, state));
  }

  private static boolean goesWithoutSpare(PlanContext now, MemberState state) {
    Ledger ledger = now.ledger();
    // A member that a shrink is to remove will do for a spare.
    boolean surplus =
        ledger.destinationOf(state.id()).isEmpty()
            && ledger.ids(other -> other.votes() && !other.standsIn()).size()
                > now.desired().size();
    return surplus
        || ledger.replacementOf(state.id()).filter(asked -> !asked.withSpare()).isPresent()
        || (now.member(state).disk().deleted() && now.desired().spare().isEmpty());
  }

  /**
   * A move can take hours or stall, and a restart may be what makes room for it. But a member whose
   * claim was deleted cannot restart.
   */
  private static boolean otherWorkIsDue(PlanContext now) {
    List<MemberId> voters = now.ledger().ids(state -> state.votes() && state.runsHere());
    List<ObservedMember> members = voters.stream().map(now.seen()::member).toList();
    boolean upkeep =
        Rollout.outdated(now).anyMatch(member -> voters.contains(member.id()))
            || !now.ledger().tlsPhase().equals(now.desired().tls().goal())
            || members.stream().anyMatch(member -> member.needs(MaintenanceNeed.DEFRAGMENTING));
    return (upkeep && members.stream().noneMatch(member -> member.disk().deleted()))
        || now.ledger().replacements().stream().anyMatch(asked -> !asked.withSpare());
  }

  /** The wait for a joiner that cannot start, with what is particular to a move. */
  static Step explain(PlanContext now, MemberState joiner, Step stuck) {
    Step told =
        Placements.nodeFor(now, joiner.id())
            .map(
                node ->
                    stuck.withMessage(
                        stuck
                            .message()
                            .replaceFirst(":", Matcher.quoteReplacement(" on node " + node + ":"))))
            .orElse(stuck);
    if (!joiner.standsIn()) {
      return told;
    }
    boolean crowded = isCrowdedOut(stuck.message());
    return told.withReason(crowded ? Reason.NO_ROOM_FOR_SPARE : Reason.SPARE_CANNOT_START);
  }
}
