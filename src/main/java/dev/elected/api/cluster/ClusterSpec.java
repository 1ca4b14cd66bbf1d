package dev.elected.api.cluster;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.api.backup.BackupSchedule;
import dev.elected.api.backup.RestoreSource;
import io.fabric8.crd.generator.annotation.PreserveUnknownFields;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.model.annotation.SpecReplicas;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a user asks of an {@link ElectedCluster}. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
@ValidationRule(
    value =
        "!has(self.preferredLeaderID) || (self.preferredLeaderID >= self.firstMemberID && self.preferredLeaderID < self.firstMemberID + self.replicas)",
    message = "must name a member: one of the spec.replicas IDs that begin at spec.firstMemberID",
    fieldPath = ".preferredLeaderID")
@ValidationRule(
    value = "self.firstMemberID + self.replicas <= 256",
    message =
        "is too many: the members' IDs begin at spec.firstMemberID, and none may be above 255",
    fieldPath = ".replicas")
@ValidationRule(
    value = "self.engine.lowerAscii() != 'kudu' || self.replicas <= 7",
    message = "cannot be above 7 for Kudu, whose tablet servers are given seven masters' names",
    fieldPath = ".replicas")
@ValidationRule(
    value = "self.engine.lowerAscii() != 'kudu' || !has(self.tls)",
    message =
        "is not for Kudu, whose masters authenticate only through Kerberos, which the operator does not speak",
    fieldPath = ".tls")
@ValidationRule(
    value = "self.engine.lowerAscii() != 'kudu' || !has(self.auth)",
    message =
        "is not for Kudu, whose masters authenticate only through Kerberos, which the operator does not speak",
    fieldPath = ".auth")
@ValidationRule(
    value =
        "self.engine.lowerAscii() != 'etcd' || !has(self.auth) || !has(self.auth.anonymous) || self.auth.anonymous == 'Deny'",
    message =
        "can be Allow only for ZooKeeper: once etcd has authentication, it serves nobody without a login",
    fieldPath = ".auth.anonymous")
@ValidationRule(
    value = "self.engine.lowerAscii() != 'kudu' || !has(self.backup)",
    message = "is not for Kudu, whose catalog is of no use without the tablet servers' data",
    fieldPath = ".backup")
@ValidationRule(
    value = "self.engine.lowerAscii() != 'kudu' || !has(self.restoreFrom)",
    message = "is not for Kudu, whose catalog is of no use without the tablet servers' data",
    fieldPath = ".restoreFrom")
@ValidationRule(
    value = "self.engine.lowerAscii() != 'kudu' || !has(self.migrateFrom)",
    message = "is not for Kudu, whose tablet servers would have to restart to find new masters",
    fieldPath = ".migrateFrom")
@ValidationRule(
    value = "!has(self.migrateFrom) || !has(self.restoreFrom)",
    message = "cannot stand beside spec.restoreFrom: the data comes from one or the other",
    fieldPath = ".migrateFrom")
public record ClusterSpec(
    @Required
        @Size(max = 32)
        @ValidationRule(
            value = "self.lowerAscii() == oldSelf.lowerAscii()",
            message = "cannot change, because the data belongs to the engine")
        @JsonPropertyDescription(
            "zookeeper, etcd or kudu (its masters), in any letter case. It cannot change.")
        String engine,
    @Required
        @Size(max = 32)
        @ValidationRule(
            value = "self.matches('^[vV]?[0-9]{1,4}[.][0-9]{1,4}[.][0-9]{1,4}$')",
            message = "must be a full release number such as 3.9.4")
        @JsonPropertyDescription(
            "The engine's release, such as 3.9.4, with or without a leading v. It picks the upstream image.")
        String version,
    @SpecReplicas
        @Default("3")
        @Min(1)
        @Max(255)
        @JsonPropertyDescription(
            "The number of voting members. Their IDs begin at firstMemberID. At most 7 for Kudu. Scaling down deletes the removed members' PVCs, and Kubernetes then deletes their volumes unless the storage class retains them.")
        int replicas,
    @Default("1")
        @Min(1)
        @Max(255)
        @ValidationRule(
            value = "self == oldSelf",
            message = "cannot change, because a member's ID never does")
        @JsonPropertyDescription(
            "The lowest member ID. The members have this ID and the following ones, all within 1 to 255. It cannot change.")
        int firstMemberID,
    @Pattern("^\\S*$")
        @JsonPropertyDescription(
            "A container image to use instead of the upstream one. It must have the release in spec.version, at the same paths.")
        @Nullable String image,
    @Default("{}") @JsonPropertyDescription("Each member's PersistentVolumeClaims (PVCs).")
        Storage storage,
    @JsonPropertyDescription("The server's CPU and memory. The heap is sized to fit the limit.")
        @Nullable Resources resources,
    @PreserveUnknownFields
        @SchemaFrom(type = FreeForm.class)
        @JsonPropertyDescription(
            "The engine's own settings, by their names in its config file. A change causes a rolling restart. Settings that the operator manages are refused.")
        @Nullable ObjectNode config,
    @JsonPropertyDescription("Extra options for ZooKeeper's JVM, one per item.")
        @Nullable List<String> jvmOptions,
    @PreserveUnknownFields
        @SchemaFrom(type = FreeForm.class)
        @JsonPropertyDescription(
            "Merged over the generated pod template, as in a strategic merge patch. The server's container is named after the engine. A change causes a rolling restart. Fields that the operator manages are refused.")
        @Nullable ObjectNode podTemplate,
    @PreserveUnknownFields
        @SchemaFrom(type = FreeForm.class)
        @JsonPropertyDescription(
            "Merged over the pods that back up, restore and recover, as podTemplate is over the members'. A container named helper stands for each of the operator's. A change restarts no member.")
        @Nullable ObjectNode helperPodTemplate,
    @JsonPropertyDescription("The Service for clients.") @Nullable ClientService service,
    @JsonPropertyDescription(
            "Mutual TLS between members and for clients. It can be turned on and off while the cluster serves.")
        @Nullable Tls tls,
    @JsonPropertyDescription(
            "Requires a login of every client, and a certificate of every member. {} is enough. Give each application an ElectedUser.")
        @Nullable Auth auth,
    @JsonPropertyDescription(
            "The NetworkPolicy. By default, only pods of this namespace may reach the client port.")
        @Nullable NetworkAccess networkPolicy,
    @JsonPropertyDescription("Backups on a schedule.") @Nullable BackupSchedule backup,
    @JsonPropertyDescription(
            "The backup from which a new cluster is restored. It is ignored if the cluster already exists or has PVCs, so it never overwrites data.")
        @Nullable RestoreSource restoreFrom,
    @JsonPropertyDescription(
            "A running ZooKeeper or etcd in this namespace that a new cluster takes over, with no outage. kubectl elected migrate writes it. It can be removed once status.migration.phase is Complete.")
        @Nullable MigrateFrom migrateFrom,
    @Min(0)
        @Max(86400)
        @JsonPropertyDescription(
            "How long a restarted member must be Ready before the next restarts.")
        int minReadySeconds,
    @Min(1)
        @Max(31536000)
        @JsonPropertyDescription(
            "Replaces a member that has been down this long while the others had a quorum. This deletes its PVCs, and copies the data from the others. Off if absent.")
        @Nullable Integer replaceAfterSeconds,
    @Min(1)
        @Max(255)
        @JsonPropertyDescription(
            "The member that should lead whenever it is healthy. Not for ZooKeeper, which cannot choose its next leader.")
        @Nullable Integer preferredLeaderID,
    @JsonPropertyDescription(
            "Pauses reconciliation: no resize, restart or repair. Status, the role labels and certificates are still kept up to date.")
        boolean paused,
    @JsonPropertyDescription(
            "Stops all pods, so the cluster does not serve. The PVCs and the membership are kept.")
        boolean hibernate) {

  public ClusterSpec {
    // A spec that was stored in format 1 names none.
    firstMemberID = Math.max(1, firstMemberID);
  }

  /** The schema of an object that the API server stores as it comes. */
  record FreeForm() {}

  /** Requests and limits, as a container has them. */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public record Resources(
      @JsonPropertyDescription(
              "Resource requests. If neither requests nor limits are set, 100m of CPU and 256Mi of memory.")
          @Nullable Map<String, Quantity> requests,
      @JsonPropertyDescription("Resource limits.") @Nullable Map<String, Quantity> limits) {}

  /** The user's part of the client Service. */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  @ValidationRule(
      value =
          "!has(self.loadBalancerSourceRanges) || size(self.loadBalancerSourceRanges) == 0 || (has(self.type) && self.type == 'LoadBalancer')",
      message = "needs type: LoadBalancer",
      fieldPath = ".loadBalancerSourceRanges")
  @ValidationRule(
      value = "!has(self.externalTrafficPolicy) || (has(self.type) && self.type != 'ClusterIP')",
      message = "needs type: LoadBalancer or NodePort",
      fieldPath = ".externalTrafficPolicy")
  public record ClientService(
      @Pattern("^(ClusterIP|NodePort|LoadBalancer)$")
          @JsonPropertyDescription("ClusterIP (the default), NodePort or LoadBalancer.")
          @Nullable String type,
      @Size(max = 256)
          @JsonPropertyDescription(
              "The ranges, such as 10.0.0.0/8, from which the load balancer takes connections; any if absent. If someone narrows them on the Service, that stays.")
          @Nullable List<String> loadBalancerSourceRanges,
      @Pattern("^(Cluster|Local)$")
          @JsonPropertyDescription(
              "Cluster (the default), or Local, which keeps clients' own addresses.")
          @Nullable String externalTrafficPolicy,
      @JsonPropertyDescription("Extra labels for the Service.")
          @Nullable Map<String, String> labels,
      @JsonPropertyDescription("Extra annotations for the Service.")
          @Nullable Map<String, String> annotations) {}
}
