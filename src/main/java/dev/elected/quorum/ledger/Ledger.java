package dev.elected.quorum.ledger;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.MemberRange;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * All that the operator remembers of a cluster. Each change is stored, with a version check, before
 * anything is done about it.
 *
 * @param sequence rises with each stored change, so that an older ledger never undoes a newer one
 * @param firstId the lowest of the founders, and of the members that any spec asks for
 * @param founders how many members founded the cluster; 0 until then
 * @param goodRevision what a pod runs if it is recreated for any reason but a planned restart
 * @param storedLogDisks absent in format 1, until it has been read from the claims
 * @param spareHasServed the present spare has stood in for a member
 */
@RecordBuilder
public record Ledger(
    long sequence,
    MemberId firstId,
    int founders,
    @JsonProperty("seats") List<MemberState> members,
    String goodRevision,
    Optional<Restart> restart,
    Optional<Switchover> switchover,
    @JsonProperty("asleep") boolean hibernated,
    @JsonProperty("wiring") TlsPhase tlsPhase,
    Optional<MemberId> defragmenting,
    @JsonProperty("refounding") Optional<Rebootstrap> rebootstrap,
    @JsonProperty("logDisks") Optional<LogDisks> storedLogDisks,
    List<Replacement> replacements,
    boolean spareHasServed,
    Optional<Migration> migration)
    implements LedgerBuilder.With {

  public static final Ledger UNFOUNDED =
      LedgerBuilder.builder().members(List.of()).goodRevision("").tlsPhase(TlsPhase.PLAIN).build();

  public Ledger {
    // Format 1 has neither.
    firstId = requireNonNullElse(firstId, MemberId.LOWEST);
    replacements = requireNonNullElse(replacements, List.of());
  }

  /**
   * The one restart in flight.
   *
   * @param recreated the old pod is gone and its successor exists
   */
  public record Restart(
      MemberId member,
      String oldPodUid,
      String revision,
      @JsonProperty("remade") boolean recreated) {}

  /** A request to end that term. */
  public record Switchover(long term, Optional<MemberId> successor) {}

  public Optional<MemberState> stateOf(MemberId id) {
    for (MemberState state : members) {
      if (state.id().equals(id)) {
        return Optional.of(state);
      }
    }
    return Optional.empty();
  }

  public MemberRange founderIds() {
    return new MemberRange(firstId, founders);
  }

  public Optional<MemberState> spare() {
    return members.stream().filter(MemberState::standsIn).findFirst();
  }

  /** Whether a migration is not yet complete, or an old member has come back since. */
  @JsonIgnore
  public boolean isMigrating() {
    return migration.filter(known -> known.stage() != MigrationStage.COMPLETE).isPresent()
        || (migration.isPresent() && !members.stream().allMatch(MemberState::runsHere));
  }

  /** The old member with that ID, unless one of ours has it by now. */
  public Optional<OldMember> oldMember(MemberId id) {
    return migration
        .filter(unused -> stateOf(id).filter(MemberState::runsHere).isEmpty())
        .flatMap(known -> known.oldMember(id));
  }

  /** For a recovery, which goes on from the new members' disks alone. */
  public Ledger withoutOldMembers() {
    return withMembers(members.stream().filter(MemberState::runsHere).toList())
        .withMigration(migration.map(known -> known.withStage(MigrationStage.COMPLETE)));
  }

  /** Those that the configuration holds. */
  public List<OldMember> oldMembers() {
    return members.stream().flatMap(state -> oldMember(state.id()).stream()).toList();
  }

  public LogDisks logDisks() {
    return storedLogDisks.orElse(LogDisks.NONE);
  }

  /** Whether a member that stays has got the data onto a log disk, so that such disks work. */
  public boolean hasProvenLogDisk() {
    return ids(state -> state.votes() || state.phase() == MemberState.Phase.JOINED).stream()
        .anyMatch(logDisks()::includes);
  }

  public Optional<Replacement> replacementOf(MemberId id) {
    return replacements.stream().filter(asked -> asked.member().equals(id)).findFirst();
  }

  /** The node that a person has named for that member. */
  public Optional<String> destinationOf(MemberId id) {
    return replacementOf(id).flatMap(Replacement::node);
  }

  /** The restart in flight, if it is that member's. */
  public Optional<Restart> restartOf(MemberId id) {
    return restart.filter(one -> one.member().equals(id));
  }

  /** Whether there is no member yet that must keep its data. */
  public boolean allFounding() {
    return members.stream().allMatch(state -> state.phase() == MemberState.Phase.FOUNDING);
  }

  public List<MemberId> ids(Predicate<MemberState> which) {
    return members.stream().filter(which).map(MemberState::id).toList();
  }

  public Ledger with(MemberState state) {
    return withMembers(
        Stream.concat(others(state.id()), Stream.of(state))
            .sorted(Comparator.comparing(MemberState::id))
            .toList());
  }

  public Ledger with(LogDisks next) {
    return withStoredLogDisks(Optional.of(next));
  }

  public Ledger without(MemberId id) {
    return withMembers(others(id).toList()).with(logDisks().with(id, false));
  }

  private Stream<MemberState> others(MemberId id) {
    return members.stream().filter(state -> !state.id().equals(id));
  }

  /** A restore or recovery ends whatever else was in flight. */
  public Ledger withOnlyRebootstrap(Optional<Rebootstrap> work) {
    return withRestart(Optional.empty())
        .withSwitchover(Optional.empty())
        .withDefragmenting(Optional.empty())
        .withReplacements(List.of())
        .withRebootstrap(work);
  }

  public Ledger withNextSequence() {
    return withSequence(sequence + 1);
  }
}
