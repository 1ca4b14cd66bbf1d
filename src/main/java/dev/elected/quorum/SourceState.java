package dev.elected.quorum;

import dev.elected.quorum.member.MemberId;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.Optional;
import java.util.Set;

/**
 * What Kubernetes holds of the old cluster in a {@code Migration}.
 *
 * @param objection why it cannot be taken over as it is
 * @param fenced every pod that its StatefulSet makes from now on is held before it starts
 * @param held the members whose pods run nothing, and start only if the operator lets them
 * @param diskless those among them that would start without their data
 * @param namesSettled no DNS cache still has an address that the operator has replaced
 * @param handedOver the StatefulSet is at zero, and its Services select the new members
 */
@RecordBuilder
public record SourceState(
    Optional<Step> objection,
    boolean fenced,
    Set<MemberId> held,
    Set<MemberId> diskless,
    boolean namesSettled,
    boolean handedOver)
    implements SourceStateBuilder.With {

  /** Where the spec names no old cluster. */
  public static final SourceState NONE =
      new SourceState(
          Optional.empty(),
          /* fenced= */ true,
          Set.of(),
          Set.of(),
          /* namesSettled= */ true,
          /* handedOver= */ true);
}
