package dev.elected.monitoring;

import static java.util.Objects.requireNonNullElse;

import dev.elected.api.ConditionType;
import dev.elected.api.cluster.ClusterStatus;
import dev.elected.api.cluster.ElectedCluster;
import dev.elected.api.group.ElectedGroup;
import dev.elected.api.group.ElectedGroupStatus;
import dev.elected.api.user.ElectedUser;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What clusters and groups have in common, as status has it. A user has only its conditions.
 *
 * @param leader its pod; empty text if there is none
 * @param cluster absent for a group or a user
 */
record StatusSample(
    ResourceKey key,
    String uid,
    String leader,
    long term,
    List<MemberSample> members,
    List<Condition> conditions,
    boolean specAnswered,
    Optional<ElectedCluster> cluster) {

  /** In a group, a member is ready if it could lead. */
  record MemberSample(int id, String pod, boolean ready) {}

  static Optional<StatusSample> of(HasMetadata resource) {
    if (resource instanceof ElectedCluster cluster) {
      return Optional.of(of(cluster));
    } else if (resource instanceof ElectedUser user) {
      return Optional.of(of(user));
    }
    return resource instanceof ElectedGroup group ? Optional.of(of(group)) : Optional.empty();
  }

  private static StatusSample of(ElectedCluster cluster) {
    ClusterStatus status = cluster.getStatus();
    return new StatusSample(
        ResourceKey.of(cluster),
        cluster.getMetadata().getUid(),
        status.leader() == null ? "" : status.leader().podName(),
        requireNonNullElse(status.term(), 0L),
        status.members().stream()
            .map(one -> new MemberSample(one.id(), one.podName(), one.ready()))
            .toList(),
        status.conditions(),
        status.observedGeneration() == cluster.getMetadata().getGeneration(),
        Optional.of(cluster));
  }

  private static StatusSample of(ElectedGroup group) {
    ElectedGroupStatus status = group.getStatus();
    return new StatusSample(
        ResourceKey.of(group),
        group.getMetadata().getUid(),
        status.leader() == null ? "" : status.leader().podName(),
        status.term(),
        status.members().stream()
            .flatMap(
                one ->
                    Stream.ofNullable(one.id())
                        .map(id -> new MemberSample(id, one.podName(), one.eligible())))
            .toList(),
        status.conditions(),
        status.observedGeneration() == group.getMetadata().getGeneration(),
        Optional.empty());
  }

  private static StatusSample of(ElectedUser user) {
    return new StatusSample(
        ResourceKey.of(user),
        user.getMetadata().getUid(),
        "",
        0,
        List.of(),
        user.getStatus().conditions(),
        user.getStatus().observedGeneration() == user.getMetadata().getGeneration(),
        Optional.empty());
  }

  boolean holdsElections() {
    return !key.kind().equals(HasMetadata.getKind(ElectedUser.class));
  }

  /** Absent at rest. A group's only progress is to become Ready, which it cannot without pods. */
  Optional<String> lastProgressTime() {
    if (cluster.isPresent()) {
      return Optional.ofNullable(cluster.get().getStatus().lastProgressTime());
    }
    return ConditionType.READY
        .in(conditions)
        .filter(one -> !one.getStatus().equals("True") && !members.isEmpty())
        .map(Condition::getLastTransitionTime);
  }

  /** The step or wait that is under way; empty text at rest. */
  String step() {
    return ConditionType.PROGRESSING.trueIn(conditions).map(Condition::getReason).orElse("");
  }
}
