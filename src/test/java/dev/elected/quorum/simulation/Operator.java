package dev.elected.quorum.simulation;

import dev.elected.quorum.MemberId;
import java.util.Optional;

/** What a person can ask of the simulated operator, besides editing the spec. */
interface Operator {
  void askToReplace(MemberId id);

  void askToSwitchOver(Optional<MemberId> successor);

  void askToRecover();
}
