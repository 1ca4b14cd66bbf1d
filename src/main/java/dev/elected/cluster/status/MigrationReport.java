package dev.elected.cluster.status;

import dev.elected.api.ApiName;
import dev.elected.api.Conditions;
import dev.elected.api.cluster.ClusterSpec;
import dev.elected.api.cluster.MigrationStatus;
import dev.elected.cluster.resources.MemberRoles;
import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.ledger.Migration;
import dev.elected.quorum.ledger.MigrationStage;
import dev.elected.quorum.member.MemberId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Says how far a migration has come, and where each old member stands. */
final class MigrationReport {
  private static final String DONE =
      "Uninstall the old release, and then remove spec.migrateFrom. The old claims are kept.";

  private MigrationReport() {}

  static @Nullable MigrationStatus of(
      ClusterSpec spec, Ledger ledger, MemberRoles roles, ClusterConditions conditions) {
    Migration migration = ledger.migration().orElse(null);
    if (migration == null) {
      return ledger.founders() > 0 ? null : unobserved(spec, null, conditions);
    } else if (spec.migrateFrom() == null && !ledger.isMigrating()) {
      return null;
    }
    return new MigrationStatus(
        ApiName.titleOf(migration.stage()),
        ledger.isMigrating() ? nextStep(conditions) : DONE,
        migration.oldMembers().stream()
            .map(
                old ->
                    new MigrationStatus.OldMemberStatus(
                        old.id().value(), old.podName(), role(ledger, roles, old.id())))
            .toList());
  }

  /** For a pass that saw no member. */
  static @Nullable MigrationStatus unobserved(
      ClusterSpec spec, @Nullable MigrationStatus before, ClusterConditions conditions) {
    return spec.migrateFrom() == null
        ? before
        : new MigrationStatus(
            before == null ? ApiName.titleOf(MigrationStage.CHECKING) : before.phase(),
            nextStep(conditions),
            List.of());
  }

  private static String nextStep(ClusterConditions conditions) {
    return Conditions.oneLine(conditions.headline().message());
  }

  private static String role(Ledger ledger, MemberRoles roles, MemberId id) {
    return ledger
        .stateOf(id)
        .filter(state -> !state.runsHere())
        .map(state -> state.votes() ? ApiName.titleOf(roles.of(id)) : "Leaving")
        .orElse("Removed");
  }
}
