package dev.elected.cluster.resources;

import dev.elected.api.cluster.ClusterSpec;
import dev.elected.cluster.model.ClusterKeys;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.kube.OwnedObjects;
import dev.elected.quorum.Observation;
import dev.elected.quorum.Quorum;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.ledger.Migration;
import dev.elected.quorum.member.ObservedMember;
import io.fabric8.kubernetes.api.model.Secret;
import java.time.Duration;
import java.util.List;

/**
 * Keeps clients out of a new cluster until no blank disk can found it again, and its authentication
 * is on; or in a migration, until the cut-over. Once open, it stays so.
 */
public final class ClientGate {
  /** A founder that is this late holds no acknowledged write, and may never start. */
  private static final Duration LATE = Duration.ofSeconds(10);

  private final boolean mayOpen;
  private boolean open;

  public ClientGate(
      ClusterSnapshot snapshot,
      Observation seen,
      ClusterSpec spec,
      ClusterKeys keys,
      OwnedObjects objects) {
    List<ObservedMember> founders =
        seen.membersWhere(state -> state.phase() == MemberState.Phase.FOUNDING);
    boolean founded = seen.ledger().founders() > 0 && seen.ledger().rebootstrap().isEmpty();
    // A resource that is made again finds the Secret, if the last one left its objects behind.
    open =
        snapshot.status().endpoints() != null
            || (founded
                && founders.isEmpty()
                && objects.cached(Secret.class, snapshot.names().connection()).isPresent());
    mayOpen =
        founded
            && seen.ledger().migration().stream().allMatch(Migration::isCommitted)
            && founders.stream()
                .allMatch(
                    member ->
                        !member.serves()
                            && !member.podReady()
                            && (member.podRefused() || member.downFor().compareTo(LATE) > 0))
            && Quorum.in(seen)
                .filter(
                    quorum ->
                        spec.auth() == null
                            || seen.ledger().isMigrating()
                            || LoginState.hasRoot(quorum, keys))
                .isPresent();
  }

  public boolean isOpen() {
    return open;
  }

  /** Called once the members' files are those of the ledger. */
  public void openIfSafe() {
    open |= mayOpen;
  }
}
