package dev.elected.user;

import dev.elected.api.ConditionReason;
import dev.elected.api.ConditionType;
import dev.elected.api.Conditions;
import dev.elected.api.LocalRef;
import dev.elected.api.Reason;
import dev.elected.api.Refusal;
import dev.elected.api.user.ElectedUser;
import dev.elected.api.user.UserStatus;
import dev.elected.engine.Login;
import dev.elected.kube.EventRecorder;
import dev.elected.kube.Kube;
import dev.elected.kube.Owner;
import io.fabric8.kubernetes.api.model.Condition;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Writes one user's status, and an Event when its state changes. */
record UserStatusWriter(Kube kube, ElectedUser user, Instant now) {
  /** A cluster that is starting or electing takes less. */
  private static final Duration PATIENCE = Duration.ofSeconds(90);

  void ready(Login login, Owner cluster) {
    String secret = UserStatus.secretOf(user.getMetadata().getName());
    var cause =
        new ConditionReason(
            Reason.LOGIN_READY,
            "%s may %s under %s. The login is in the Secret %s."
                .formatted(
                    login.username(),
                    login.access() == Login.Access.READ ? "read" : "read and write",
                    login.path(),
                    secret));
    write(
        new UserStatus(
            generation(),
            new LocalRef(secret),
            cluster.toString(),
            login.username(),
            login.path(),
            conditions(cause, false)));
  }

  void stalled(Refusal refusal) {
    notReady(new ConditionReason(refusal.reason(), refusal.message()), true);
  }

  /** The rollouts take minutes, and the cluster's own status says if they stand still. */
  void awaitingLogins(Owner cluster) {
    String message =
        "Waiting for the members of the ElectedCluster %s to take up spec.auth. See its status.";
    notReady(
        new ConditionReason(Reason.ENABLING_AUTHENTICATION, message.formatted(cluster)), false);
  }

  /** Stalled too, once it has lasted. */
  void waiting(Reason reason, String message) {
    boolean lasted =
        ConditionType.READY
            .in(user.getStatus().conditions())
            .filter(ready -> ready.getStatus().equals("False"))
            .map(ready -> Instant.parse(ready.getLastTransitionTime()))
            .filter(since -> since.plus(PATIENCE).isBefore(now))
            .isPresent();
    notReady(new ConditionReason(reason, message), lasted);
  }

  /** Whether status says that this very spec is in force. */
  boolean wasReady() {
    return user.getStatus().observedGeneration() == generation()
        && ConditionType.READY.trueIn(user.getStatus().conditions()).isPresent();
  }

  /** Whether status says something of this very spec that only a running cluster could tell. */
  boolean hasAnswerOfItsCluster() {
    Set<String> absent =
        Set.of(
            Reason.CLUSTER_NOT_FOUND.title(),
            Reason.AUTH_NOT_ENABLED.title(),
            Reason.CLUSTER_UNAVAILABLE.title());
    return user.getStatus().observedGeneration() == generation()
        && user.getStatus().conditions().stream()
            .map(Condition::getReason)
            .noneMatch(absent::contains);
  }

  private void notReady(ConditionReason cause, boolean stalled) {
    UserStatus last = user.getStatus();
    write(
        new UserStatus(
            generation(),
            last.binding(),
            last.cluster(),
            last.username(),
            last.path(),
            conditions(cause, stalled)));
  }

  private List<Condition> conditions(ConditionReason cause, boolean stalled) {
    return new Conditions(user.getStatus().conditions(), generation(), now)
        .set(ConditionType.READY, cause.reason() == Reason.LOGIN_READY, cause)
        .set(
            ConditionType.STALLED,
            Optional.of(cause).filter(unused -> stalled),
            new ConditionReason(Reason.SPEC_ACCEPTED, "Nothing in the spec needs an edit."))
        .list();
  }

  private long generation() {
    return user.getMetadata().getGeneration();
  }

  private void write(UserStatus status) {
    if (status.equals(user.getStatus())) {
      return;
    }
    kube.updateStatus(user, status);
    Optional<String> before =
        ConditionType.STALLED.trueIn(user.getStatus().conditions()).map(Condition::getReason);
    ConditionType.STALLED
        .trueIn(status.conditions())
        .filter(stalled -> !before.equals(Optional.of(stalled.getReason())))
        .ifPresent(new EventRecorder(kube)::warning);
  }
}
