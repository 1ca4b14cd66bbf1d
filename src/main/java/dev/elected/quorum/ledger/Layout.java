package dev.elected.quorum.ledger;

import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.MemberRange;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What Kubernetes must hold for a ledger. With it in place, members start safely without the
 * operator.
 *
 * @param pods the StatefulSet's ordinals
 * @param revision the StatefulSet's template
 * @param boots how each member may start; one that is absent may not
 * @param minAvailable the disruption budget
 * @param oldMembers those of a {@link Migration}, which a joiner must know of
 */
public record Layout(
    MemberRange pods,
    String revision,
    SortedMap<MemberId, Boot> boots,
    MemberRange founders,
    int minAvailable,
    PeerRoute route,
    LogDisks logDisks,
    List<OldMember> oldMembers) {

  /** What a member may do if its disk is blank. */
  public enum Boot {
    /** Found the cluster. */
    FOUND,
    /** Copy the cluster's data, without a vote. */
    JOIN,
    /** Nothing: it refuses to start. */
    RESUME
  }

  public static Layout of(Ledger ledger) {
    SortedMap<MemberId, Boot> boots = new TreeMap<>();
    ledger.members().stream()
        .filter(state -> state.needsPod() && ledger.rebootstrap().isEmpty())
        .forEach(state -> boots.put(state.id(), bootOf(state)));
    String revision =
        ledger
            .restart()
            .filter(restart -> !restart.recreated())
            .map(Ledger.Restart::revision)
            .orElse(ledger.goodRevision());
    // The budget counts every Ready pod, voter or not, and a change in flight may go either way.
    // It stays through a recovery, whose pods may outlast the pass that begins it.
    int tolerated = Math.max(0, (ledger.ids(MemberState::votes).size() - 1) / 2);
    return new Layout(
        ledger.hibernated() || ledger.rebootstrap().isPresent()
            ? new MemberRange(ledger.firstId(), 0)
            : pods(ledger),
        revision,
        boots,
        ledger.founderIds(),
        // The old cluster's own budget may allow one pod to go at the same time.
        ledger.isMigrating()
            ? ledger.ids(state -> state.runsHere() && state.votes()).size()
            : Math.max(0, ledger.ids(MemberState::needsPod).size() - tolerated),
        ledger.tlsPhase().route(),
        ledger.logDisks(),
        ledger.oldMembers());
  }

  public static MemberRange pods(Ledger ledger) {
    return new MemberRange(ledger.firstId(), 0).spanning(ledger.ids(MemberState::needsPod));
  }

  private static Boot bootOf(MemberState state) {
    if (state.requiresData()) {
      return Boot.RESUME;
    }
    return state.phase() == MemberState.Phase.FOUNDING ? Boot.FOUND : Boot.JOIN;
  }
}
