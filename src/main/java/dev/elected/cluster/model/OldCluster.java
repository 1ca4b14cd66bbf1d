package dev.elected.cluster.model;

import dev.elected.engine.Login;
import dev.elected.engine.MemberAccess;
import dev.elected.quorum.SourceState;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.PodState;
import io.fabric8.kubernetes.api.model.Pod;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.Map;
import java.util.Optional;

/**
 * What a pass needs in order to observe the old members of a migration.
 *
 * @param certificates as in a connection Secret; empty without {@code spec.tls}
 */
@RecordBuilder
public record OldCluster(
    Map<MemberId, Pod> pods,
    Map<MemberId, PodState> podStates,
    SourceState state,
    Map<String, String> certificates,
    Optional<Login> login)
    implements OldClusterBuilder.With {

  public static final OldCluster NONE =
      new OldCluster(Map.of(), Map.of(), SourceState.NONE, Map.of(), Optional.empty());

  /** For a member that is reached under that name, or in plaintext if it is empty. */
  public MemberAccess access(String serverName, MemberAccess ours) {
    return new MemberAccess(
        "",
        ours.root(),
        serverName.isEmpty() ? Map.of() : certificates,
        "",
        ours.route(),
        ours.settings(),
        ours.token(),
        ours.oldMembers(),
        login);
  }

  @Override
  public String toString() {
    return "OldCluster";
  }
}
