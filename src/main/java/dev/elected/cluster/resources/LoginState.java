package dev.elected.cluster.resources;

import dev.elected.api.cluster.Auth;
import dev.elected.cluster.model.ClusterKeys;
import dev.elected.cluster.model.ClusterRecord;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.cluster.model.EffectiveSpec;
import dev.elected.cluster.model.Revision;
import dev.elected.engine.AuthMode;
import dev.elected.quorum.Observation;
import dev.elected.quorum.Quorum;
import dev.elected.quorum.member.MaintenanceNeed;
import java.util.Collections;
import java.util.EnumSet;
import java.util.stream.Stream;

/** How far the members have got with {@code spec.auth}. */
public final class LoginState {
  private LoginState() {}

  /**
   * Notes in the record when the logins first hold. Until then, other namespaces would find the
   * cluster open, and are kept out.
   */
  public static EffectiveSpec follow(
      EffectiveSpec effective, ClusterSnapshot snapshot, Observation seen, ClusterKeys keys) {
    ClusterRecord record = effective.record();
    Auth auth = effective.spec().auth();
    boolean inForce =
        auth != null
            && (record.loginsInForce()
                || (Quorum.in(seen).filter(quorum -> hasRoot(quorum, keys)).isPresent()
                    && everyMemberAsks(snapshot, record, auth)));
    return effective.withRecord(record.withLoginsInForce(inForce));
  }

  private static boolean everyMemberAsks(
      ClusterSnapshot snapshot, ClusterRecord record, Auth auth) {
    return !snapshot.engine().loginProvider().orElseThrow().configuresLogins()
        || Stream.concat(
                Stream.of(record.goodRevision()), snapshot.pods().stream().map(record::revisionOf))
            .allMatch(
                revision ->
                    revision
                        .map(Revision::auth)
                        .filter(mode -> mode == AuthMode.REQUIRED || auth.allowsAnonymous())
                        .isPresent());
  }

  /** Whether the leader has root as it should be. Without a password, it is not asked. */
  static boolean hasRoot(Quorum quorum, ClusterKeys keys) {
    return keys.root().exists()
        && Collections.disjoint(
            quorum.status().needs(),
            EnumSet.of(
                MaintenanceNeed.AUTHENTICATION,
                MaintenanceNeed.LOGIN_CHECK,
                MaintenanceNeed.ROOT_PASSWORD,
                MaintenanceNeed.RIGHT_PASSWORD));
  }
}
