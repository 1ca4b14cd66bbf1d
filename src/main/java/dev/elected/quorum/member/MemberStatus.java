package dev.elected.quorum.member;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/**
 * What one member says of itself. Whatever its engine does not report is absent.
 *
 * @param leader the engine's ID for the member that it follows
 * @param position how much of the log it has
 * @param version the server's release
 */
@RecordBuilder
public record MemberStatus(
    String engineId,
    Role role,
    Optional<String> leader,
    OptionalLong term,
    Optional<Membership> membership,
    OptionalLong position,
    String version,
    Set<MaintenanceNeed> needs)
    implements MemberStatusBuilder.With {

  /** From a server that is up and follows nobody. */
  public static final MemberStatus NOT_SERVING =
      MemberStatusBuilder.builder()
          .engineId("")
          .role(Role.UNKNOWN)
          .version("")
          .needs(Set.of())
          .build();

  /** Without the one part that every write changes. */
  public MemberStatus withoutPosition() {
    return withPosition(OptionalLong.empty());
  }
}
