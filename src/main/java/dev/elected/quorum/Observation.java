package dev.elected.quorum;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * One look at a cluster. The ledger is read first, so the rest is at least as new.
 *
 * @param members every ID that has a pod or a claim
 * @param lastTerm the highest term that was ever published
 */
public record Observation(
    Ledger ledger,
    Map<MemberId, Member> members,
    long lastTerm,
    Duration leaderlessFor,
    Map<MemberId, Errand> errands,
    Setbacks setbacks,
    Integrity integrity) {

  /** With no errand under way, and nothing known to have failed. */
  public Observation(
      Ledger ledger, Map<MemberId, Member> members, long lastTerm, Duration leaderlessFor) {
    this(ledger, members, lastTerm, leaderlessFor, Map.of(), Setbacks.NONE, Integrity.UNKNOWN);
  }

  Optional<Errand> errand(MemberId id) {
    return Optional.ofNullable(errands.get(id));
  }

  public Member member(MemberId id) {
    Member member = members.get(id);
    return member != null
        ? member
        : new Member(id, Optional.empty(), Disk.NONE, Optional.empty(), Duration.ZERO);
  }

  /** The members of the seats that match, lowest ID first. */
  public List<Member> seated(Predicate<Seat> which) {
    return ledger.seats().stream().filter(which).map(seat -> member(seat.id())).toList();
  }

  /** Whether the data that this seat had is gone. */
  public boolean lostDisk(Seat seat) {
    Member member = member(seat.id());
    return member.report().isEmpty()
        && ((seat.sealed()
                && member.pod().filter(pod -> pod.fails(PodState.Kind.BLANK_DISK)).isPresent())
            || (member.disk().deleted() && member.pod().flatMap(PodState::runningFor).isEmpty()));
  }

  /** The voters whose replacement was asked for, or whose claim was deleted. */
  public List<MemberId> votersToReplace() {
    return ledger.ids(
        seat -> seat.votes() && (seat.condemned() || member(seat.id()).disk().deleted()));
  }

  /** What was known of the data does not vouch for a replacement that is asked for just now. */
  public Observation with(Ledger next) {
    boolean sameWork = next.refounding().equals(ledger.refounding());
    boolean newRequest = !ledger.ids(Seat::condemned).containsAll(next.ids(Seat::condemned));
    return new Observation(
        next,
        members,
        lastTerm,
        leaderlessFor,
        sameWork ? errands : Map.of(),
        setbacks,
        newRequest && integrity.is(Integrity.State.SAME)
            ? new Integrity(Integrity.State.UNCHECKED, Set.of())
            : integrity);
  }

  public Observation withErrands(Map<MemberId, Errand> next) {
    return new Observation(ledger, members, lastTerm, leaderlessFor, next, setbacks, integrity);
  }

  public Observation with(Setbacks next) {
    return new Observation(ledger, members, lastTerm, leaderlessFor, errands, next, integrity);
  }

  public Observation with(Integrity next) {
    return new Observation(ledger, members, lastTerm, leaderlessFor, errands, setbacks, next);
  }

  Observation with(Map<MemberId, Member> next, Duration leaderless) {
    return new Observation(ledger, next, lastTerm, leaderless, errands, setbacks, integrity);
  }

  /** A pod that an earlier resource left may run a revision from which no other can be made. */
  public Observation knowingOnly(Set<String> revisions) {
    Map<MemberId, Member> next = new TreeMap<>(members);
    next.replaceAll(
        (id, member) ->
            new Member(
                id,
                member
                    .pod()
                    .map(pod -> revisions.contains(pod.revision()) ? pod : pod.withRevision("")),
                member.disk(),
                member.report(),
                member.downFor(),
                member.error()));
    return with(next, leaderlessFor);
  }

  /**
   * Whether a quorum may serve although none is seen. The pods of a dead node stay Ready for a
   * while, but the members that are left then say that they follow nobody.
   */
  public boolean quorumMayServe() {
    List<Member> voters = seated(Seat::votes);
    long serving = voters.stream().filter(Member::serves).count();
    long unobservable = voters.stream().filter(Member::unobservable).count();
    boolean denied =
        voters.stream().anyMatch(member -> member.report().isPresent() && !member.serves());
    return serving + (denied ? 0 : unobservable) >= Membership.majorityOf(voters.size());
  }

  /** The peers in the members' configuration that the operator did not add. */
  public SortedSet<String> strangers() {
    SortedSet<String> strangers = new TreeSet<>();
    seated(Seat::votes)
        .forEach(
            member ->
                member
                    .report()
                    .flatMap(Report::membership)
                    .ifPresent(held -> strangers.addAll(held.strangers())));
    return strangers;
  }
}
