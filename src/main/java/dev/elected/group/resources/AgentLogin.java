package dev.elected.group.resources;

import dev.elected.api.ConditionType;
import dev.elected.api.Reason;
import dev.elected.api.user.ElectedUser;
import dev.elected.api.user.UserSpec;
import dev.elected.candidacy.Group;
import dev.elected.group.model.Problem;
import dev.elected.group.model.StoreLocation;
import dev.elected.kube.Kube;
import dev.elected.kube.OwnedObjects;
import io.fabric8.kubernetes.api.model.Condition;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The ElectedUser that keeps a group's agents to their own record, on a store that has users. */
public record AgentLogin(Kube kube, Group group) {

  /** What keeps the agents from having their login, if a person must see to it. */
  public Optional<Problem> ensure(StoreLocation store) {
    if (!group.hasAgents() || group.spec().store() == null || store.trouble() != null) {
      return Optional.empty();
    }
    if (!store.hasUsers()) {
      kube.get(ElectedUser.class, group.userName())
          .filter(kube.owner()::owns)
          .ifPresent(kube::delete);
      return Optional.empty();
    }
    var cluster = new UserSpec.NamespacedRef(group.spec().store().clusterRef().name(), null);
    var spec = new UserSpec(cluster, "Password", "ReadWrite", group.loginPath(), null, null);
    List<Condition> conditions = new ArrayList<>();
    return Problem.of(
            Reason.SECRET_REFUSED,
            () ->
                OwnedObjects.merge(
                    kube,
                    new ElectedUser(),
                    group.userName(),
                    own -> {
                      own.setSpec(spec);
                      conditions.addAll(own.getStatus().conditions());
                    }))
        .or(
            () ->
                ConditionType.STALLED
                    .trueIn(conditions)
                    .filter(stalled -> !stalled.getReason().equals(Reason.AUTH_NOT_ENABLED.title()))
                    .map(
                        stalled ->
                            Problem.storeUnavailable(
                                "The agents' ElectedUser %s is stalled: %s"
                                    .formatted(group.userName(), stalled.getMessage()))));
  }
}
