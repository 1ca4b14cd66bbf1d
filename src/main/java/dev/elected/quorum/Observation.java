package dev.elected.quorum;

import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.member.Disk;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.MemberStatus;
import dev.elected.quorum.member.Membership;
import dev.elected.quorum.member.ObservedMember;
import dev.elected.quorum.member.PodState;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * One look at a cluster. The ledger is read first, so the rest is at least as new.
 *
 * @param members every ID that has a pod or a claim
 * @param lastTerm the highest term that was ever published
 * @param dataSize known only where a move needs it
 */
@RecordBuilder
public record Observation(
    Ledger ledger,
    Map<MemberId, ObservedMember> members,
    long lastTerm,
    Duration leaderlessFor,
    Map<MemberId, DiskTask> diskTasks,
    FailureHistory failures,
    Integrity integrity,
    Optional<DataSize> dataSize,
    SourceState source)
    implements ObservationBuilder.With {

  /** With no disk task under way, and nothing known to have failed. */
  public Observation(
      Ledger ledger, Map<MemberId, ObservedMember> members, long lastTerm, Duration leaderlessFor) {
    this(
        ledger,
        members,
        lastTerm,
        leaderlessFor,
        Map.of(),
        FailureHistory.NONE,
        Integrity.UNKNOWN,
        Optional.empty(),
        SourceState.NONE);
  }

  public Optional<DiskTask> diskTask(MemberId id) {
    return Optional.ofNullable(diskTasks.get(id));
  }

  public ObservedMember member(MemberId id) {
    ObservedMember member = members.get(id);
    return member != null
        ? member
        : new ObservedMember(id, Optional.empty(), Disk.NONE, Optional.empty(), Duration.ZERO, "");
  }

  /** The members whose state in the ledger matches, lowest ID first. */
  public List<ObservedMember> membersWhere(Predicate<MemberState> which) {
    return ledger.members().stream().filter(which).map(state -> member(state.id())).toList();
  }

  public List<ObservedMember> voters() {
    return membersWhere(MemberState::votes);
  }

  /** The members that should have a running pod. */
  public List<ObservedMember> expected() {
    return membersWhere(MemberState::needsPod);
  }

  /** Whether a voter that serves has seen this member's removal commit. */
  boolean hasLeft(MemberState state) {
    return state.phase() == MemberState.Phase.LEAVING
        && voters().stream()
            .filter(ObservedMember::serves)
            .flatMap(voter -> voter.membership().stream())
            .anyMatch(held -> !held.pending() && !held.holds(state.id()));
  }

  /** Whether the data that this member had is gone. */
  public boolean lostDisk(MemberState state) {
    ObservedMember member = member(state.id());
    return member.status().isEmpty()
        && ((state.requiresData()
                && member.pod().filter(pod -> pod.fails(PodState.FaultKind.BLANK_DISK)).isPresent())
            || (member.disk().deleted() && member.runningFor().isEmpty()));
  }

  /** The voters whose replacement was asked for, or whose claim was deleted. */
  public List<MemberId> votersToReplace() {
    return ledger.ids(
        state ->
            state.votes() && (state.markedForReplacement() || member(state.id()).disk().deleted()));
  }

  /** The voters that are to get new disks, for whatever cause. */
  public List<MemberId> votersToRebuild() {
    List<MemberId> asked = votersToReplace();
    return ledger.ids(
        state ->
            state.votes()
                && state.type() == MemberState.Type.REGULAR
                && (asked.contains(state.id()) || member(state.id()).disk().misfit().isPresent()));
  }

  /** Disks that are about to go come first, then those that a person named, and the leader last. */
  public Comparator<MemberId> rebuildOrder(Optional<MemberId> leader) {
    return Comparator.comparing(this::rebuildRank)
        // A spare that is pinned to one member's node is of no use to another.
        .thenComparing(id -> ledger.destinationOf(id).orElse(""))
        .thenComparing(id -> leader.equals(Optional.of(id)));
  }

  /** Lower is more urgent. */
  public int rebuildRank(MemberId id) {
    if (member(id).disk().deleted()) {
      return 0;
    }
    return ledger.stateOf(id).filter(MemberState::markedForReplacement).isPresent() ? 1 : 2;
  }

  /** What was known of the data does not vouch for a replacement that is asked for just now. */
  public Observation with(Ledger next) {
    boolean sameWork = next.rebootstrap().equals(ledger.rebootstrap());
    boolean newRequest =
        !ledger
            .ids(MemberState::markedForReplacement)
            .containsAll(next.ids(MemberState::markedForReplacement));
    return withLedger(next)
        .withDiskTasks(sameWork ? diskTasks : Map.of())
        .withIntegrity(
            newRequest && integrity.is(Integrity.State.SAME)
                ? new Integrity(Integrity.State.UNCHECKED, Set.of())
                : integrity);
  }

  /** With what is wrong with each of those members' disks. */
  public Observation withMisfits(Map<MemberId, String> misfits) {
    return withEach(
        member ->
            member.withDisk(
                member.disk().withMisfit(Optional.ofNullable(misfits.get(member.id())))));
  }

  /**
   * With the old cluster's side of a migration. A lone old server that has restarted on its way out
   * leads a cluster of its own, so what it says does not count, unless no quorum can have done
   * without it.
   */
  public Observation beside(SourceState old) {
    return withEach(
            member ->
                hasBrokenAway(member)
                    ? member.withStatus(Optional.of(MemberStatus.NOT_SERVING))
                    : member)
        .withSource(old);
  }

  private boolean hasBrokenAway(ObservedMember member) {
    return ledger.oldMember(member.id()).isPresent()
        && ledger.stateOf(member.id()).filter(MemberState::votes).isEmpty()
        && member.membership().filter(held -> held.peers().size() == 1).isPresent()
        && (voters().size() > 1
            || voters().stream()
                .anyMatch(voter -> !voter.membership().equals(member.membership())));
  }

  /** Whether both the ledger and a quorum are without any old member of a migration. */
  public boolean noOldMemberVotes() {
    return ledger.oldMembers().isEmpty()
        && Quorum.in(this)
            .filter(
                quorum ->
                    quorum.membership().peers().keySet().stream()
                        .allMatch(id -> ledger.oldMember(id).isEmpty()))
            .isPresent();
  }

  /** With the zones of those nodes. */
  public Observation withZones(Map<String, String> zones) {
    return withEachPod(
        pod ->
            pod.withLocation(pod.location().inZone(zones.getOrDefault(pod.location().node(), ""))));
  }

  /** A pod that an earlier resource left may run a revision from which no other can be made. */
  public Observation withKnownRevisions(Set<String> revisions) {
    return withEachPod(pod -> revisions.contains(pod.revision()) ? pod : pod.withRevision(""));
  }

  private Observation withEachPod(UnaryOperator<PodState> change) {
    return withEach(member -> member.withPod(member.pod().map(change)));
  }

  private Observation withEach(UnaryOperator<ObservedMember> change) {
    Map<MemberId, ObservedMember> next = new TreeMap<>(members);
    next.replaceAll((id, member) -> change.apply(member));
    return withMembers(next);
  }

  /**
   * Whether a quorum may serve although none is seen. The pods of a dead node stay Ready for a
   * while, but the members that are left then say that they follow nobody.
   */
  public boolean quorumMayServe() {
    // A member that is leaving votes until its removal commits.
    return mayServe(voters())
        || mayServe(
            membersWhere(
                state ->
                    state.votes()
                        || (state.phase() == MemberState.Phase.LEAVING && !hasLeft(state))));
  }

  private static boolean mayServe(List<ObservedMember> voters) {
    long serving = voters.stream().filter(ObservedMember::serves).count();
    long unobservable = voters.stream().filter(ObservedMember::unobservable).count();
    boolean denied =
        voters.stream().anyMatch(member -> member.status().isPresent() && !member.serves());
    return serving + (denied ? 0 : unobservable) >= Membership.majorityOf(voters.size());
  }

  /** The peers in the members' configuration that the operator did not add. */
  public SortedSet<String> foreignPeers() {
    return voters().stream()
        .flatMap(voter -> voter.membership().stream())
        .flatMap(held -> held.foreignPeers().stream())
        .collect(Collectors.toCollection(TreeSet::new));
  }
}
