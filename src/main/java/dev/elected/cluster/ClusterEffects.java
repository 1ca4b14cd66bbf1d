package dev.elected.cluster;

import dev.elected.kube.KubeErrors;
import java.util.Map;
import dev.elected.kube.PodPatch;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.engine.MemberClient;
import dev.elected.quorum.Action;
import dev.elected.quorum.Ledger;
import dev.elected.quorum.MemberId;
import dev.elected.quorum.Need;
import dev.elected.quorum.Observation;
import dev.elected.quorum.Quorum;
import dev.elected.quorum.SetbackTracker;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jboss.logging.Logger;

/** Performs one {@link Action}: a call to the engine, an eviction or a deletion. */
record ClusterEffects(Custody custody, Look look, StatefulSet applied, Consumer<MemberId> runErrand) {
  private static final Logger LOG = Logger.getLogger(ClusterEffects.class);

  /** The planner hears of a refusal, so that it can say so and go round it. */
  void perform(Action action) {
    custody.kube().checkTerm();
    SetbackTracker setbacks = custody.observer().setbacks();
    try {
      send(action);
      setbacks.succeeded(action, custody.time().nanos());
    } catch (IOException | KubernetesClientException failure) {
      if (failure instanceof KubernetesClientException refused && KubeErrors.raced(refused)) { throw refused; }
      setbacks.failed(
          action,
          KubeErrors.causeOf(failure),
          failure instanceof MemberClient.Declined,
          custody.time().nanos());
    }
  }

  private void send(Action action) throws IOException {
    MemberId id = action.member();
    Optional<String> unready = custody.failures().causeOf(Failures.Part.JOINER);
    if (unready.isPresent() && (action instanceof Action.Add || action instanceof Action.Promote)) {
      throw new IOException(unready.get());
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
    } else if (action instanceof Action.Defragment) {
      client(id).seeTo(Need.DEFRAGMENTING);
    } else if (action instanceof Action.ClearAlarm chore) {
      client(id).seeTo(chore.alarm());
    } else if (action instanceof Action.EnableAuthentication) {
      client(id).seeTo(Need.AUTHENTICATION);
    } else if (action instanceof Action.RunErrand) {
      runErrand.accept(id);
    } else if (action instanceof Action.DeleteClaims delete) {
      deleteClaims(delete);
    } else {
      deletePod((Action.DeletePod) action);
    }
  }

  private interface Change {
    void sendTo(MemberClient voter) throws IOException;
  }

  /**
   * The leader first, then each follower until one takes it. Whichever does has made the engine's
   * own check in full, and the gate has seen every voter that the change depends on.
   */
  private void throughAnyVoter(Quorum quorum, MemberId about, Change change) throws IOException {
    try {
      change.sendTo(leader(quorum));
    } catch (MemberClient.Declined byLeader) {
      for (MemberId id : quorum.membership().voters()) {
        if (!id.equals(quorum.leader())
            && !id.equals(about)
            && quorum.isFollowedBy(look.seen().member(id))
            && takes(id, change)) {
          return;
        }
      }
      throw byLeader;
    }
  }

  private boolean takes(MemberId follower, Change change) throws IOException {
    custody.kube().checkTerm();
    try {
      change.sendTo(client(follower));
      return true;
    } catch (MemberClient.Declined declined) {
      return false;
    }
  }

  private MemberClient leader(Quorum quorum) {
    return client(quorum.leader());
  }

  private MemberClient client(MemberId id) {
    return custody.observer().client(id);
  }

  private void deleteClaims(Action.DeleteClaims delete) {
    look.subject().inventory().claimsOf(delete.member()).stream()
        .filter(
            claim ->
                delete.uids().contains(claim.getMetadata().getUid())
                    && !claim.isMarkedForDeletion())
        .forEach(custody.kube()::delete);
  }

  /**
   * Until its controller has seen the StatefulSet, it would remake the pod from the last template.
   */
  private void deletePod(Action.DeletePod delete) {
 boolean templateIsInForce = applied.getMetadata().getGeneration().equals(applied.getStatus().getObservedGeneration());
    look.subject()
        .inventory()
        .pod(delete.member())
        .filter(pod -> templateIsInForce && pod.getMetadata().getUid().equals(delete.uid()))
        .ifPresent(
            pod -> {
              switch (delete.manner()) {
                case EVICT -> custody.kube().evict(pod);
                case DELETE -> custody.kube().delete(pod);
                case FORCE -> custody.kube().forceDelete(pod);
              }
              takeOutOfService(pod);
            });
  }

  /** Only after the deletion, so that an operator that dies in between cuts no member off. */
  private void takeOutOfService(Pod pod) {
    
    try {
      custody.kube().patch(PodPatch.of(pod, Map.of(Names.IN_SERVICE, "false"), Map.of()));
    } catch (KubernetesClientException e) {
      LOG.debugf(e, "a stopping pod is gone, or is labelled by the next pass");
    }
  }
}
