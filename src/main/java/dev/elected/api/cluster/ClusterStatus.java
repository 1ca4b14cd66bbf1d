package dev.elected.api.cluster;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.elected.api.ActionStatus;
import dev.elected.api.ConditionSchema;
import dev.elected.api.ConditionType;
import dev.elected.api.Reason;
import dev.elected.api.backup.BackupSummary;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Default;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.model.annotation.LabelSelector;
import io.fabric8.kubernetes.model.annotation.StatusReplicas;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What was last observed of an {@link ElectedCluster}. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
@JsonIgnoreProperties(ignoreUnknown = true)
public record ClusterStatus(
    @Default("-1") @JsonPropertyDescription("The metadata.generation that this status describes.")
        long observedGeneration,
    @JsonPropertyDescription(
            "Ready, or the reason of the most important condition. The runbook explains each.")
        @Nullable String state,
    @JsonPropertyDescription("Ready members over wanted members, such as 3/3.")
        @Nullable String ready,
    @JsonPropertyDescription("The oldest release that a voter runs.") @Nullable String version,
    @StatusReplicas @JsonPropertyDescription("Voters in the committed configuration.") int replicas,
    @JsonPropertyDescription("Voters that follow the leader and whose pods are Ready.")
        int readyReplicas,
    @LabelSelector @JsonPropertyDescription("The label selector of the members' pods.")
        @Nullable String selector,
    @JsonPropertyDescription("The connection string for clients.") @Nullable String endpoints,
    @JsonPropertyDescription("The leader that a quorum follows. Absent when there is none.")
        @Nullable Leader leader,
    @JsonPropertyDescription("The engine's own term or epoch. Kept while there is no leader.")
        @Nullable Long term,
    @JsonPropertyDescription(
            "Starts at 1, and rises with each restore or recovery. The pair of incarnation and term never falls.")
        @Nullable Integer incarnation,
    @JsonPropertyDescription("The certificates in use. Absent without TLS.")
        @Nullable TlsStatus tls,
    @JsonPropertyDescription("How the scheduled backups went.") @Nullable BackupSummary backup,
    @JsonPropertyDescription("The move of members to new PVCs. Absent when none is under way.")
        @Nullable Move move,
    @JsonPropertyDescription("How far spec.migrateFrom has come. Absent without it.")
        @Nullable MigrationStatus migration,
    @JsonPropertyDescription(
            "The StatefulSet that this cluster took over from, since the cut-over began.")
        @Nullable String migratedFrom,
    @JsonSetter(nulls = Nulls.AS_EMPTY) @JsonPropertyDescription("Each member, by ID.")
        List<Member> members,
    @JsonSetter(nulls = Nulls.AS_EMPTY)
        @JsonPropertyDescription("The latest request of each action annotation, and its answer.")
        List<ActionStatus> actions,
    @JsonSetter(nulls = Nulls.AS_EMPTY)
        @SchemaFrom(type = ConditionSchema[].class)
        @JsonPropertyDescription(
            "Ready, Available, LeaderElected, FaultTolerant, Progressing, Stalled and Degraded.")
        List<Condition> conditions,
    @JsonPropertyDescription(
            "When the cluster last made progress, to within ten seconds. Absent while it is Ready, paused or hibernated.")
        @Nullable String lastProgressTime,
    @JsonPropertyDescription(
            "The operator's internal record of members and steps. Do not edit it: a wrong ledger can destroy data.")
        @Nullable String ledger) {

  static final ClusterStatus NONE =
      new ClusterStatus(
          -1, null, null, null, 0, 0, null, null, null, null, null, null, null, null, null, null,
          List.of(), List.of(), List.of(), null, null);

  /** The member that leads. */
  public record Leader(
      @JsonPropertyDescription("Its member ID.") int id,
      @JsonPropertyDescription("Its pod.") String podName,
      @JsonPropertyDescription("The name of its own Service.") String host,
      @JsonPropertyDescription("The port for clients.") int port,
      @JsonPropertyDescription("When it was first seen to lead in this term.")
          String electedTime) {}

  /** The certificates that members hold. */
  public record TlsStatus(
      @JsonPropertyDescription("When the first of them expires.") String expiryTime) {}

  /** How far a move has come. */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public record Move(
      @JsonPropertyDescription(
              "The member that is being moved, or is next. Absent once only the spare is left to go.")
          @Nullable Integer memberID,
      @JsonPropertyDescription("The node that was asked for it.") @Nullable String node,
      @JsonPropertyDescription("The member that keeps the voters' number up meanwhile.")
          @Nullable Integer spareID,
      @JsonSetter(nulls = Nulls.AS_EMPTY)
          @JsonPropertyDescription("The members that are still on their old PVCs.")
          List<Integer> waitingIDs,
      @JsonPropertyDescription("The copy of the data that is under way.")
          @Nullable DataCopy copy) {}

  /** A copy of the data to a member that joins. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record DataCopy(
      @JsonPropertyDescription(
              "The member that receives it: the spare, or the one that is being moved.")
          int memberID,
      @JsonPropertyDescription(
              "About how much it has received. Absent where its engine does not tell.")
          @Nullable Long copiedBytes,
      @JsonPropertyDescription("About how much there is. Absent where the engine does not tell.")
          @Nullable Long totalBytes) {}

  /** One member. */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public record Member(
      @JsonPropertyDescription("Its member ID, which never changes.") int id,
      @JsonPropertyDescription("Its pod.") String podName,
      @JsonPropertyDescription("Leader, Follower, Learner or Unknown.") String role,
      @JsonPropertyDescription("Whether it votes, follows the leader, and has a Ready pod.")
          boolean ready,
      @JsonPropertyDescription("The engine's own ID for it.") @Nullable String engineID) {}

  public boolean is(ConditionType type) {
    return type.trueIn(conditions).isPresent();
  }

  public boolean isDegradedBy(Reason... reasons) {
    return ConditionType.DEGRADED
        .in(conditions)
        .filter(found -> Stream.of(reasons).map(Reason::title).anyMatch(found.getReason()::equals))
        .isPresent();
  }
}
