package dev.elected.cluster.status;

import dev.elected.api.cluster.ClusterStatus;
import dev.elected.quorum.DataSize;
import dev.elected.quorum.Observation;
import dev.elected.quorum.Quorum;
import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.MemberRange;
import dev.elected.quorum.member.ObservedMember;
import java.util.List;
import java.util.Optional;

/** Says which member is moving, and how far its copy is. */
record MoveReport(Observation seen, MemberRange wanted) {
  /** Absent if no member is being moved. */
  Optional<ClusterStatus.Move> status() {
    Ledger ledger = seen.ledger();
    Optional<MemberId> spare = ledger.spare().map(MemberState::id);
    List<MemberId> waiting = seen.votersToRebuild().stream().filter(wanted::includes).toList();
    if (spare.isEmpty() && waiting.isEmpty() && ledger.replacements().isEmpty()) {
      return Optional.empty();
    }
    List<MemberId> voters = ledger.ids(MemberState::votes);
    Optional<MemberId> member =
        wanted.ids().stream()
            .filter(id -> !voters.contains(id))
            .findFirst()
            .or(() -> next(waiting));
    return Optional.of(
        new ClusterStatus.Move(
            member.map(MemberId::value).orElse(null),
            member.flatMap(ledger::destinationOf).orElse(null),
            spare.map(MemberId::value).orElse(null),
            waiting.stream().map(MemberId::value).toList(),
            copy().orElse(null)));
  }

  private Optional<MemberId> next(List<MemberId> waiting) {
    Optional<MemberId> leader = Quorum.in(seen).map(Quorum::leader);
    return waiting.stream().min(seen.rebuildOrder(leader));
  }

  private Optional<ClusterStatus.DataCopy> copy() {
    Optional<DataSize> size = seen.dataSize();
    return seen.membersWhere(state -> state.phase() == MemberState.Phase.JOINING).stream()
        .filter(ObservedMember::loading)
        .findFirst()
        .map(
            joiner ->
                new ClusterStatus.DataCopy(
                    joiner.id().value(),
                    size.flatMap(known -> known.received().stream().boxed().findFirst())
                        .orElse(null),
                    size.map(DataSize::total).orElse(null)));
  }

  /** For the end of the condition Progressing. */
  static String sentence(ClusterStatus.Move move) {
    List<Integer> later =
        move.waitingIDs().stream().filter(id -> !id.equals(move.memberID())).toList();
    String member =
        move.memberID() == null
            ? "The move is ending."
            : "Moving member %d%s%s."
                .formatted(
                    move.memberID(),
                    move.node() == null ? "" : " to node " + move.node(),
                    later.isEmpty() ? "" : ", and then " + later);
    ClusterStatus.DataCopy copy = move.copy();
    if (copy == null || copy.totalBytes() == null || copy.totalBytes() >> 20 == 0) {
      return member;
    }
    return copy.copiedBytes() == null
        ? member
            + " Member %d is receiving %dMi.".formatted(copy.memberID(), copy.totalBytes() >> 20)
        : member
            + " Member %d has about %dMi of %dMi."
                .formatted(copy.memberID(), copy.copiedBytes() >> 20, copy.totalBytes() >> 20);
  }
}
