package dev.elected.cluster.validate;

import dev.elected.api.Refusal;
import dev.elected.api.cluster.ClusterSpec;
import dev.elected.cluster.model.ClusterRecord;
import dev.elected.cluster.model.Revision;
import dev.elected.quorum.ledger.Migration;
import dev.elected.quorum.ledger.MigrationStage;
import dev.elected.quorum.member.MemberId;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** What a spec may not say, or change, because of {@code spec.migrateFrom}. */
final class MigrationRules {
  private MigrationRules() {}

  /** For a spec that is new. */
  static void check(ClusterSpec spec, ClusterRecord record) {
    Migration migration = record.ledger().migration().orElse(null);
    if (migration == null) {
      require(
          spec.migrateFrom() == null || record.ledger().founders() == 0,
          "spec.migrateFrom is only for a new cluster, and this one has data of its own, or the claims of an earlier one. Remove the field, or use another name.");
      return;
    }
    require(
        spec.migrateFrom() == null
            || spec.migrateFrom().statefulSetRef().name().equals(migration.statefulSet()),
        "spec.migrateFrom names another StatefulSet than "
            + migration.statefulSet()
            + ", whose data this cluster has. Remove the field, or use another name.");
    if (migration.stage() == MigrationStage.COMPLETE) {
      return;
    }
    require(
        spec.migrateFrom() != null,
        "The claims are those of a migration that is not complete. Put spec.migrateFrom back.");
    String wait = " until the migration is complete. Set it back.";
    require(!spec.hibernate(), "spec.hibernate cannot be set" + wait);
    for (MemberId id : ClusterRecord.membersOf(spec).ids()) {
      require(
          migration.oldMember(id).isEmpty(),
          "spec.replicas asks for member " + id + ", an ID that an old member has" + wait);
    }
    require(
        migration.newMembers(ClusterRecord.membersOf(spec)).size() > 1,
        "A cluster of one needs a second member during the cut-over, and the IDs beside spec.firstMemberID are taken. Delete this resource, and apply it with another.");
    Map<String, Function<ClusterSpec, Object>> fixed =
        Map.of(
            "spec.tls cannot be added or removed", one -> one.tls() == null,
            "spec.auth cannot be added or removed", one -> one.auth() == null,
            "spec.storage.log cannot be added or removed", one -> one.storage().log() == null,
            "spec.version cannot go to another minor release",
                one -> Revision.releaseOf(one).minorName());
    record
        .acceptedSpec()
        .ifPresent(
            last ->
                new TreeMap<>(fixed)
                    .forEach(
                        (rule, part) ->
                            require(part.apply(spec).equals(part.apply(last)), rule + wait)));
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw Refusal.invalid(otherwise);
    }
  }
}
