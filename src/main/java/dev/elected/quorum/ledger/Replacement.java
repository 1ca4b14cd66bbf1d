package dev.elected.quorum.ledger;

import dev.elected.quorum.member.MemberId;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How a person wants a member replaced. It lasts until the member votes on its new disk.
 *
 * @param node where the new pod is to run; anywhere if absent
 * @param withSpare a spare is to vote first, unless the member is down for long
 */
public record Replacement(MemberId member, Optional<String> node, boolean withSpare) {
  /** It takes the place of an earlier one for the same member. */
  public Ledger addTo(Ledger ledger) {
    MemberState state = ledger.stateOf(member).orElseThrow();
    List<Replacement> all =
        Stream.concat(
                ledger.replacements().stream().filter(old -> !old.member.equals(member)),
                Stream.of(this))
            .toList();
    return ledger.with(state.votes() ? state.markForReplacement() : state).withReplacements(all);
  }

  /** A member that has begun to leave goes on, and comes back on any node. */
  public static Ledger withdrawAll(Ledger ledger) {
    Ledger next = ledger.withReplacements(List.of());
    for (MemberState state : ledger.members()) {
      next = state.votes() ? next.with(state.unmarked()) : next;
    }
    return next;
  }
}
