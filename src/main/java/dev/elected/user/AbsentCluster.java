package dev.elected.user;

import dev.elected.api.Reason;
import dev.elected.api.Refusal;
import dev.elected.api.cluster.ElectedCluster;
import dev.elected.api.user.ElectedUser;
import dev.elected.kube.ApiServer;
import dev.elected.kube.ClusterScope;
import dev.elected.kube.ResourceId;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** Tells a user why no {@link LoginSync} sees to it. */
record AbsentCluster(ApiServer kube, ElectedUser user, ClusterScope scope) {
  private static final Duration LOOK_AGAIN = Duration.ofSeconds(25);

  /** Returns when to look again, if no event comes first. */
  Duration explain(
      Predicate<String> watched, Function<ResourceId, Optional<ElectedCluster>> clusters) {
    ResourceId id = UserRules.clusterOf(user);
    String namespace = id.namespace();
    String named = "ElectedCluster " + namespace + "/" + id.name();
    var status = new UserStatusWriter(kube, user, Instant.now());
    if (!watched.test(namespace)) {
      // Another release of the operator may watch both, and then has the last word.
      if (user.getStatus().observedGeneration() != user.getMetadata().getGeneration()) {
        status.stalled(
            new Refusal(
                Reason.CLUSTER_NOT_FOUND,
                "The operator does not watch the namespace of the %s. Add that to the chart's watchNamespaces."
                    .formatted(named)));
      }
      return LOOK_AGAIN;
    }
    ElectedCluster cluster = clusters.apply(id).orElse(null);
    if (cluster == null || cluster.isMarkedForDeletion()) {
      status.stalled(
          new Refusal(
              Reason.CLUSTER_NOT_FOUND,
              "There is no %s. Create it, or correct spec.clusterRef.".formatted(named)));
    } else if (cluster.getSpec().auth() == null) {
      status.stalled(
          new Refusal(
              Reason.AUTH_NOT_ENABLED,
              "The %s has no logins. Add auth: {} to its spec, if it is ZooKeeper or etcd."
                  .formatted(named)));
    } else if (!status.hasAnswerOfItsCluster() && scope.covers(cluster)) {
      status.waiting(
          Reason.CLUSTER_UNAVAILABLE,
          "Waiting for the %s to take up spec.auth. See its status.".formatted(named));
    }
    return LOOK_AGAIN;
  }
}
