package dev.elected.api.group;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.elected.api.ActionStatus;
import dev.elected.api.ConditionSchema;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Default;
import io.fabric8.kubernetes.api.model.Condition;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What was last observed of an {@link ElectedGroup}. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@RecordBuilder
public record ElectedGroupStatus(
    @Default("-1") @JsonPropertyDescription("The generation that this status describes.")
        long observedGeneration,
    @JsonPropertyDescription("The leader. Absent when there is none.") @Nullable GroupLeader leader,
    @JsonPropertyDescription(
            "The fencing token. It rises with each attempt to promote a leader, and never falls.")
        long term,
    @JsonPropertyDescription("The pod whose promote hook is running.")
        @Nullable Promotion promotion,
    @JsonPropertyDescription("Why the latest term that is over ended.") @Nullable LastTerm lastTerm,
    @JsonPropertyDescription("Names of pods that led before, most recent first.")
        List<String> previousLeaders,
    @JsonPropertyDescription("The pods of the group, at most 255.") List<GroupMember> members,
    @JsonPropertyDescription("Where agents find the cluster that spec.store names.")
        @Nullable StoreAddress store,
    @JsonPropertyDescription("The answer to the latest request of each kind.")
        List<ActionStatus> actions,
    @SchemaFrom(type = ConditionSchema[].class)
        @JsonPropertyDescription("Ready, LeaderElected, Stalled and Degraded.")
        List<Condition> conditions) {
  public static final ElectedGroupStatus NONE =
      new ElectedGroupStatus(
          -1, null, 0, null, null, List.of(), List.of(), null, List.of(), List.of());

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

  /** A term that is over. */
  public record LastTerm(
      @JsonPropertyDescription("Its number.") long term,
      @JsonPropertyDescription("The pod that held it.") String podName,
      @JsonPropertyDescription(
              "PodDeleted, Unhealthy, LeaseExpired, Switchover, Resigned, CommandExited, PromotionFailed, AgentStopped or GroupDeleted.")
          String reason,
      @JsonPropertyDescription("What happened.") String message,
      @JsonPropertyDescription("When its end was recorded.") String endTime) {}

  /** One pod of the group. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record GroupMember(
      @JsonPropertyDescription("From 1 to 255. Absent until a leader has given it one.")
          @Nullable Integer id,
      @JsonPropertyDescription("The pod.") String podName,
      @JsonPropertyDescription("Whether it could be chosen now.") boolean eligible,
      @JsonPropertyDescription("Why it cannot be chosen.") @Nullable String message) {}

  /** A ZooKeeper or etcd cluster. */
  public record StoreAddress(
      @JsonPropertyDescription("zookeeper or etcd.") String engine,
      @JsonPropertyDescription("Its connection string.") String endpoints) {}
}
