package dev.elected.cluster;

import dev.elected.cluster.migration.MigrationPass;
import dev.elected.cluster.model.ClusterNames;
import dev.elected.cluster.model.PassErrors;
import dev.elected.cluster.observe.ObservedCluster;
import dev.elected.cluster.resources.StatefulSets;
import dev.elected.engine.MemberClient;
import dev.elected.kube.KubeErrors;
import dev.elected.kube.PodPatch;
import dev.elected.quorum.Action;
import dev.elected.quorum.Capabilities;
import dev.elected.quorum.Observation;
import dev.elected.quorum.Quorum;
import dev.elected.quorum.member.MaintenanceNeed;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.progress.FailureTracker;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jboss.logging.Logger;

/** Performs one {@link Action}: a call to the engine, an eviction or a deletion. */
record ActionExecutor(
    ClusterContext context,
    ObservedCluster observed,
    StatefulSet applied,
    MigrationPass migration,
    Consumer<MemberId> runDiskTask) {
  private static final Logger LOG = Logger.getLogger(ActionExecutor.class);

  /** The planner hears of a refusal, so that it can say so and go round it. */
  void perform(Action action) {
    context.kube().checkTerm();
    FailureTracker failures = context.observer().failures();
    try {
      send(action);
      failures.succeeded(action, context.clocks().nanos());
    } catch (IOException | KubernetesClientException failure) {
      if (failure instanceof KubernetesClientException refused && KubeErrors.raced(refused)) {
        throw refused;
      }
      failures.failed(
          action,
          KubeErrors.causeOf(failure),
          failure instanceof MemberClient.Declined,
          context.clocks().nanos());
    }
  }

  private void send(Action action) throws IOException {
    MemberId id = action.member();
    Optional<String> unready = context.errors().causeOf(PassErrors.Part.JOINER);
    if (unready.isPresent() && (action instanceof Action.Add || action instanceof Action.Promote)) {
      throw new IOException(unready.get());
    }
    // These rest on where the old names lead.
    Optional<String> unrouted = context.errors().causeOf(PassErrors.Part.OLD_CLUSTER);
    if ((action instanceof Action.StopOldPod
            || (action instanceof Action.Promote && observed.seen().ledger().isMigrating()))
        && (unrouted.isPresent() || context.errors().raced())) {
      throw new IOException(unrouted.orElse("the old cluster's objects have just changed"));
    }
    if (action instanceof Action.Add add) {
      throughAnyVoter(add.quorum(), id, voter -> voter.add(id, add.quorum().membership()));
    } else if (action instanceof Action.Remove remove) {
      throughAnyVoter(remove.quorum(), id, voter -> voter.remove(id, remove.quorum().membership()));
    } else if (action instanceof Action.Promote promote) {
      leader(promote.quorum()).promote(id, promote.quorum().membership());
    } else if (action instanceof Action.HandOver move) {
      leader(move.quorum()).handOver(id, move.quorum().membership());
    } else if (action instanceof Action.Readdress move) {
      leader(move.quorum()).readdress(id, move.quorum().membership());
    } else if (action instanceof Action.Restate restate) {
      leader(restate.quorum()).restate(restate.quorum().membership());
    } else if (action instanceof Action.Defragment) {
      client(id).maintain(MaintenanceNeed.DEFRAGMENTING);
    } else if (action instanceof Action.ClearAlarm clear) {
      client(id).maintain(clear.alarm());
    } else if (action instanceof Action.EnableAuthentication) {
      client(id).maintain(MaintenanceNeed.AUTHENTICATION);
    } else if (action instanceof Action.SetRootPassword) {
      client(id).maintain(MaintenanceNeed.ROOT_PASSWORD);
    } else if (action instanceof Action.StopOldPod || action instanceof Action.ReleaseOldPod) {
      migration.perform(action);
    } else if (action instanceof Action.RunDiskTask) {
      runDiskTask.accept(id);
    } else if (action instanceof Action.DeleteClaims delete) {
      deleteClaims(delete);
    } else {
      deletePod((Action.DeletePod) action);
    }
  }

  private interface MembershipCall {
    void sendTo(MemberClient voter) throws IOException;
  }

  /**
   * The leader first, then each follower until one takes it. Whichever does has made the engine's
   * own check in full, and the quorum check has seen every voter that the change depends on.
   */
  private void throughAnyVoter(Quorum quorum, MemberId about, MembershipCall change)
      throws IOException {
    try {
      change.sendTo(leader(quorum));
    } catch (MemberClient.Declined byLeader) {
      for (MemberId id : quorum.membership().voters()) {
        if (!id.equals(quorum.leader())
            && !id.equals(about)
            && quorum.isFollowedBy(observed.seen().member(id))
            && takes(id, change)) {
          return;
        }
      }
      throw byLeader;
    }
  }

  private boolean takes(MemberId follower, MembershipCall change) throws IOException {
    context.kube().checkTerm();
    try {
      change.sendTo(client(follower));
      return true;
    } catch (MemberClient.Declined declined) {
      return false;
    }
  }

  /**
   * Or one of ours that passes the change on, where an old leader has no login of the operator's.
   */
  private MemberClient leader(Quorum quorum) throws IOException {
    Observation seen = observed.seen();
    if (seen.ledger().oldMember(quorum.leader()).isEmpty()
        || observed.snapshot().engine().capabilities().joining()
            == Capabilities.Joining.ANNOUNCED) {
      return client(quorum.leader());
    }
    return seen.expected().stream()
        .filter(quorum::isFollowedBy)
        .findFirst()
        .map(member -> client(member.id()))
        .orElseThrow(() -> new IOException("no new member follows the leader"));
  }

  private MemberClient client(MemberId id) {
    return context.observer().client(id);
  }

  private void deleteClaims(Action.DeleteClaims delete) {
    observed.snapshot().inventory().claimsOf(delete.member()).stream()
        .filter(
            claim ->
                delete.uids().contains(claim.getMetadata().getUid())
                    && !claim.isMarkedForDeletion())
        .forEach(context.kube()::delete);
  }

  private void deletePod(Action.DeletePod delete) {
    Pod pod = observed.snapshot().inventory().pod(delete.member()).orElse(null);
    if (pod != null
        && pod.getMetadata().getUid().equals(delete.uid())
        && StatefulSets.isInForce(applied)) {
      switch (delete.manner()) {
        case EVICT -> context.kube().evict(pod);
        case DELETE -> context.kube().delete(pod);
        case FORCE -> context.kube().forceDelete(pod);
      }
      takeOutOfService(pod);
    }
  }

  /** Only after the deletion, so that an operator that dies in between cuts no member off. */
  private void takeOutOfService(Pod pod) {

    try {
      context.kube().patch(PodPatch.of(pod, Map.of(ClusterNames.IN_SERVICE, "false"), Map.of()));
    } catch (KubernetesClientException e) {
      LOG.debugf(e, "a stopping pod is gone, or is labelled by the next pass");
    }
  }
}
