package dev.elected.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Default;
import io.fabric8.kubernetes.api.model.Condition;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What was last observed of an {@link ElectedGroup}. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record ElectedGroupStatus(
    @Default("-1") @JsonPropertyDescription("The generation that this status describes.")
        long observedGeneration,
    @JsonPropertyDescription("The leader. Absent when there is none.") @Nullable GroupLeader leader,
    @JsonPropertyDescription(
            "The fencing token. It rises with each attempt to promote a leader, and never falls.")
        long term,
    @JsonPropertyDescription("The pod whose promote hook is running.")
        @Nullable Promotion promotion,
    @JsonPropertyDescription("Names of pods that led before, most recent first.")
        List<String> previousLeaders,
    @JsonPropertyDescription("The pods that have an ID.") List<GroupMember> members,
    @JsonPropertyDescription("Where agents find the cluster that spec.store names.")
        @Nullable StoreAddress store,
    @JsonPropertyDescription("The answer to the latest request of each kind.")
        List<ActionStatus> actions,
    @SchemaFrom(type = ConditionSchema[].class)
        @JsonPropertyDescription("Ready, LeaderElected, Stalled and Degraded.")
        List<Condition> conditions) {
  public static final ElectedGroupStatus NONE =
      new ElectedGroupStatus(-1, null, 0, null, List.of(), List.of(), null, List.of(), List.of());

  public ElectedGroupStatus {
    previousLeaders = Objects.requireNonNullElse(previousLeaders, List.of());
    members = Objects.requireNonNullElse(members, List.of());
    actions = Objects.requireNonNullElse(actions, List.of());
    conditions = Objects.requireNonNullElse(conditions, List.of());
  }

  /** The pod that leads. */
  public record GroupLeader(
      @JsonPropertyDescription("Its member ID.") int id,
      @JsonPropertyDescription("Its name.") String podName,
      @JsonPropertyDescription("Its IP address.") String host,
      @JsonPropertyDescription("When it began to lead.") String electedTime) {}

  /** A try that is under way. */
  public record Promotion(
      @JsonPropertyDescription("The pod.") String podName,
      @JsonPropertyDescription("When the promotion began.") String startTime) {}

  /** One pod of the group. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record GroupMember(
      @JsonPropertyDescription("From 1 to 255.") int id,
      @JsonPropertyDescription("The pod.") String podName,
      @JsonPropertyDescription("Whether it could be chosen now.") boolean eligible,
      @JsonPropertyDescription("Why it cannot be chosen.") @Nullable String message) {}

  /** A ZooKeeper or etcd cluster. */
  public record StoreAddress(
      @JsonPropertyDescription("zookeeper or etcd.") String engine,
      @JsonPropertyDescription("Its connection string.") String endpoints) {}
}
