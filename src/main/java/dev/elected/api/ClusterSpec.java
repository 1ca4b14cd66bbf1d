package dev.elected.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.node.ObjectNode;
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
    value = "!has(self.preferredLeaderID) || self.preferredLeaderID <= self.replicas",
    message = "must name a member, so it cannot be above spec.replicas",
    fieldPath = ".preferredLeaderID")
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
    value = "self.engine.lowerAscii() == 'etcd' || !has(self.auth)",
    message =
        "is only for etcd: ZooKeeper has ACLs on its nodes instead of users, and Kudu needs Kerberos",
    fieldPath = ".auth")
@ValidationRule(
    value = "self.engine.lowerAscii() != 'kudu' || !has(self.backup)",
    message = "is not for Kudu, whose catalog is of no use without the tablet servers' data",
    fieldPath = ".backup")
@ValidationRule(
    value = "self.engine.lowerAscii() != 'kudu' || !has(self.restoreFrom)",
    message = "is not for Kudu, whose catalog is of no use without the tablet servers' data",
    fieldPath = ".restoreFrom")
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
            "How many members vote. Their IDs run from 1 to this number. At most 7 for Kudu.")
        int replicas,
    @Pattern("^\\S*$")
        @JsonPropertyDescription(
            "Replaces the upstream image. It must hold the release that version names, at the same paths.")
        @Nullable String image,
    @Default("{}") @JsonPropertyDescription("Each member's disks.") Storage storage,
    @JsonPropertyDescription("The server's CPU and memory. The heap is sized to fit the limit.")
        @Nullable Resources resources,
    @PreserveUnknownFields
        @SchemaFrom(type = FreeForm.class)
        @JsonPropertyDescription(
            "The engine's own settings, by their names in its config file. Those that the operator owns are refused.")
        @Nullable ObjectNode config,
    @JsonPropertyDescription("Further options for ZooKeeper's JVM, one per item.")
        @Nullable List<String> jvmOptions,
    @PreserveUnknownFields
        @SchemaFrom(type = FreeForm.class)
        @JsonPropertyDescription(
            "Merged over the generated pod template, with lists merged by name. The server's container is named after the engine. Fields that the operator owns are refused.")
        @Nullable ObjectNode podTemplate,
    @JsonPropertyDescription("The Service for clients.") @Nullable ClientService service,
    @JsonPropertyDescription(
            "Mutual TLS between members and for clients. It can be turned on and off while the cluster serves.")
        @Nullable Tls tls,
    @JsonPropertyDescription("etcd's user authentication.") @Nullable Auth auth,
    @JsonPropertyDescription(
            "The NetworkPolicy. By default, anyone may reach the client and metrics ports.")
        @Nullable NetworkAccess networkPolicy,
    @JsonPropertyDescription("Backups on a schedule.") @Nullable BackupSchedule backup,
    @JsonPropertyDescription(
            "The data with which a new cluster is founded. It is ignored once there is a cluster, or claims that one left.")
        @Nullable RestoreSource restoreFrom,
    @Min(0)
        @Max(86400)
        @JsonPropertyDescription(
            "How long a restarted member must be Ready before the next restarts.")
        int minReadySeconds,
    @Min(1)
        @Max(31536000)
        @JsonPropertyDescription(
            "Replaces a member, disk and all, once it has been down this long while the others had a quorum. Off if absent.")
        @Nullable Integer replaceAfterSeconds,
    @Min(1)
        @Max(255)
        @JsonPropertyDescription(
            "The member that should lead whenever it is healthy. Refused for an engine that cannot name a successor.")
        @Nullable Integer preferredLeaderID,
    @JsonPropertyDescription("Stops all changes and repairs. Status and the role labels stay true.")
        boolean paused,
    @JsonPropertyDescription("Stops all pods, and keeps the data and the membership.")
        boolean hibernate) {

  /** The schema of an object that the API server stores as it comes. */
  record FreeForm() {}

  /** Requests and limits, as a container has them. */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public record Resources(
      @JsonPropertyDescription(
              "What the scheduler reserves. If nothing is set, 100m of CPU and 256Mi of memory.")
          @Nullable Map<String, Quantity> requests,
      @JsonPropertyDescription("The most that the server may use.")
          @Nullable Map<String, Quantity> limits) {}

  /** The user's part of the client Service. */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public record ClientService(
      @Pattern("^(ClusterIP|NodePort|LoadBalancer)$")
          @JsonPropertyDescription("ClusterIP (the default), NodePort or LoadBalancer.")
          @Nullable String type,
      @JsonPropertyDescription("Further labels.") @Nullable Map<String, String> labels,
      @JsonPropertyDescription("Further annotations.") @Nullable Map<String, String> annotations) {}
}
