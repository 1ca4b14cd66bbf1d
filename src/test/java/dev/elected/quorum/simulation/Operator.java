package dev.elected.quorum.simulation;

import dev.elected.quorum.ledger.Replacement;
import dev.elected.quorum.member.MemberId;
import java.util.Optional;

/** What a person can ask of the simulated operator, besides editing the spec. */
interface Operator {
  default void askToReplace(MemberId id) {
    askToReplace(new Replacement(id, Optional.empty(), true));
  }

  void askToReplace(Replacement asked);

  void withdrawReplacements();

  void askToSwitchOver(Optional<MemberId> successor);

  void askToRecover();
}
