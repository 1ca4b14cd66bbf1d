package dev.elected.quorum.plan;

import dev.elected.api.Reason;
import dev.elected.quorum.Observation;
import dev.elected.quorum.Quorum;
import dev.elected.quorum.Safety;
import dev.elected.quorum.Step;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.MemberStatus;
import dev.elected.quorum.member.Membership;
import dev.elected.quorum.member.ObservedMember;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Answers one question: do the voters agree enough for this change? If not, it says why. */
final class QuorumCheck {
  private final Observation seen;
  private final Safety safety;
  private final Quorum quorum;
  private final List<MemberId> voters;
  private final Set<MemberId> agreeing = new HashSet<>();
  private final List<Step> objections = new ArrayList<>();

  QuorumCheck(Observation seen, Quorum quorum, Safety safety) {
    this.seen = seen;
    this.safety = safety;
    this.quorum = quorum;
    this.voters = quorum.membership().voters();
    for (MemberId voter : voters) {
      objectionOf(seen.member(voter)).ifPresentOrElse(objections::add, () -> agreeing.add(voter));
    }
  }

  Quorum quorum() {
    return quorum;
  }

  List<MemberId> voters() {
    return voters;
  }

  boolean agrees(MemberId voter) {
    return agreeing.contains(voter);
  }

  /** The voters that agree, and that clients are sent to. */
  Set<MemberId> ready() {
    return agreeing.stream().filter(id -> seen.member(id).podReady()).collect(Collectors.toSet());
  }

  /** Whether the leader's configuration can be taken as fact. */
  boolean configIsCommitted() {
    return unsettledConfig().isEmpty() && safety.majorityHoldsConfig(quorum, agreeing);
  }

  Optional<Step> toAdd() {
    return unsettledConfig()
        .or(() -> safety.everyVoterAgrees(voters, agreeing) ? Optional.empty() : firstObjection());
  }

  Optional<Step> toPromote(ObservedMember joiner) {
    return toAdd().or(() -> objectionOf(joiner));
  }

  /** One or two voters cannot keep a quorum through a restart; they need only be whole. */
  Optional<Step> toRestart(MemberId target) {
    if (voters.size() <= 2) {
      return unsettledConfig().or(() -> objectionBesides(target));
    }
    return unsettledConfig()
        .or(
            () ->
                unless(
                    safety.quorumSurvivesRestart(target, voters, agreeing), "restarted", target));
  }

  Optional<Step> toRemove(MemberId target) {
    return unsettledConfig()
        .or(
            () ->
                unless(safety.quorumSurvivesRemoval(target, voters, agreeing), "removed", target));
  }

  private Optional<Step> unless(boolean safe, String verb, MemberId target) {
    if (safe) {
      return Optional.empty();
    }
    String cause =
        objectionBesides(target)
            .or(this::firstObjection)
            .map(Step::message)
            .orElse("It is the only voter.");
    return wait(
        Reason.QUORUM_AT_RISK,
        "Member %s cannot be %s without losing the quorum. %s",
        target,
        verb,
        cause);
  }

  private Optional<Step> firstObjection() {
    return objections.stream().findFirst();
  }

  private Optional<Step> objectionBesides(MemberId target) {
    return voters.stream()
        .filter(voter -> !voter.equals(target) && !agrees(voter))
        .findFirst()
        .flatMap(voter -> objectionOf(seen.member(voter)));
  }

  private Optional<Step> unsettledConfig() {
    Membership held = quorum.membership();
    if (!held.foreignPeers().isEmpty()) {
      return wait(
          Reason.PEER_SETS_DIFFER,
          "The configuration holds %s, which the operator did not add. Remove that by hand.",
          new TreeSet<>(held.foreignPeers()));
    }
    return safety.noChangePending(held)
        ? Optional.empty()
        : wait(
            Reason.CHANGE_PENDING, "The leader has not yet committed the last membership change.");
  }

  private Optional<Step> objectionOf(ObservedMember member) {
    MemberId id = member.id();
    if (member.podRefused()) {
      return Rollout.cannotStart(member);
    }
    if (!safety.dataIsSound(id, seen.integrity())) {
      return wait(Reason.DATA_DIFFERS, "Member %s holds other data than the majority.", id);
    }
    if (member.status().isEmpty()) {
      return wait(Reason.MEMBER_UNREACHABLE, "Member %s does not answer.", id);
    }
    if (!safety.staysUp(member, seen.ledger())) {
      return wait(Reason.MEMBER_UNREACHABLE, "Member %s is stopping.", id);
    }
    if (!member.serves() || !safety.followsLeader(member, quorum)) {
      return wait(
          Reason.MEMBER_NOT_FOLLOWING,
          "Member %s does not follow the leader, member %s.",
          id,
          quorum.leader());
    }
    MemberStatus status = member.status().get();
    if (!safety.sharesTerm(member, quorum)) {
      return wait(
          Reason.TERMS_DIFFER,
          "Member %s is in term %d, and the leader in term %d.",
          id,
          status.term().orElseThrow(),
          quorum.term());
    }
    return status
        .membership()
        .flatMap(held -> objectionTo(held, id))
        .or(
            () ->
                safety.caughtUp(member, quorum)
                    ? Optional.empty()
                    : wait(Reason.CATCHING_UP, "Member %s is behind the leader.", id));
  }

  private Optional<Step> objectionTo(Membership held, MemberId id) {
    if (!safety.noChangePending(held)) {
      return wait(Reason.CHANGE_PENDING, "Member %s has a membership change pending.", id);
    }
    if (!safety.sharesConfigVersion(held, quorum)) {
      return wait(
          Reason.CONFIG_VERSIONS_DIFFER,
          "Member %s holds configuration version %d, and the leader %d.",
          id,
          held.version().orElse(0),
          quorum.membership().version().orElse(0));
    }
    return safety.sharesPeers(held, quorum)
        ? Optional.empty()
        : wait(
            Reason.PEER_SETS_DIFFER,
            "Member %s and the leader differ on the peers %s.",
            id,
            differing(held));
  }

  private Set<String> differing(Membership held) {
    var ours = held.peers().entrySet();
    var leaders = quorum.membership().peers().entrySet();
    return Stream.concat(ours.stream(), leaders.stream())
        .filter(peer -> !ours.contains(peer) || !leaders.contains(peer))
        .map(peer -> peer.getValue().engineId())
        .collect(Collectors.toCollection(TreeSet::new));
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private static Optional<Step> wait(Reason reason, String message, Object... arguments) {
    return Optional.of(Step.waitFor(reason, message, arguments));
  }
}
