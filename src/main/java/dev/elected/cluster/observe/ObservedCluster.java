package dev.elected.cluster.observe;

import dev.elected.cluster.model.ClusterRecord;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.quorum.Observation;
import dev.elected.quorum.Quorum;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.ObservedMember;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * All that the observe stage found.
 *
 * @param record as it is stored, or as the claims give it
 * @param copy tells the copy of data that is under way from any other
 * @param podOverdue the StatefulSet has not made a pod that Kubernetes would admit
 * @param dataInDoubt the members that are out of service, and have not passed a comparison since
 * @param dataCheckError why the data has not been compared for some time
 * @param zones of the members' nodes, as far as they are known
 * @param domain the DNS domain that clients may be told; empty if none
 */
public record ObservedCluster(
    ClusterSnapshot snapshot,
    ClusterRecord record,
    Observation seen,
    Optional<String> copy,
    boolean podOverdue,
    Set<MemberId> dataInDoubt,
    Optional<String> dataCheckError,
    Map<String, String> zones,
    String domain) {
  private static final Duration OWN_STALL = Duration.ofSeconds(10);

  /**
   * Whether nothing speaks against the published leader but a short silence of Ready pods. That is
   * as likely the operator's own: a replica that has just started is slow to make its first calls.
   */
  public boolean isInconclusive() {
    return snapshot.status().leader() != null
        && Quorum.in(seen).isEmpty()
        && seen.quorumMayServe()
        && seen.voters().stream().anyMatch(ObservedMember::unobservable)
        && seen.leaderlessFor().compareTo(OWN_STALL) < 0;
  }
}
