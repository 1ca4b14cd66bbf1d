package dev.elected.api.group;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.IntOrString;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a user asks of an {@link ElectedGroup}. The API server fills in the defaults. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@ValidationRule(
    value =
        "has(self.store) == has(oldSelf.store) && (!has(self.store) || self.store == oldSelf.store)",
    message = "store cannot change")
@ValidationRule(value = "!has(self.maxLoad) || has(self.load)", message = "maxLoad needs load")
@ValidationRule(
    value = "self.mode == 'Agent' || self.renewal == 'Strict'",
    message = "renewal: Failsafe needs mode: Agent")
@ValidationRule(
    value =
        "self.mode == 'Agent' || !(has(self.promote) && has(self.promote.exec)"
            + " || has(self.demote) && has(self.demote.exec))",
    message = "a hook can be a command only in mode: Agent")
public record ElectedGroupSpec(
    @Required @JsonPropertyDescription("A label selector for the group's pods, in its namespace.")
        GroupSelector selector,
    @Size(max = 32)
        @ValidationRule(
            value = "size(self) < 2 || self.all(p, has(p.name))",
            message = "each of several ports needs a name")
        @JsonPropertyDescription(
            "The ports of the Service NAME-leader. With none, the Service is headless.")
        @Nullable List<Port> ports,
    @JsonPropertyDescription("A health check that the leader and every candidate must pass.")
        @Nullable GroupProbe probe,
    @JsonPropertyDescription(
            "An HTTP endpoint that returns a number. The pod with the lowest is preferred as the next leader.")
        @Nullable Load load,
    @JsonPropertyDescription("A pod with a higher load is not chosen as leader.")
        @Nullable Double maxLoad,
    @JsonPropertyDescription(
            "A hook that is called on a new leader. It must succeed before the pod is labelled as leader.")
        @Nullable GroupHook promote,
    @JsonPropertyDescription(
            "A hook that is called on a pod that no longer leads, or whose promotion failed. While it fails, no other pod leads.")
        @Nullable GroupHook demote,
    @JsonPropertyDescription(
            "Whether a pod must be Ready, or only Running, to lead. Default: Ready; in Agent mode, Ready is only preferred.")
        @Nullable EligibleWhen eligibleWhen,
    @Pattern("^[-.a-z0-9]{0,253}$")
        @JsonPropertyDescription("The pod that leads whenever it is healthy.")
        @Nullable String pinnedPodName,
    @Default("Automatic")
        @JsonPropertyDescription(
            "Automatic or Manual. With Manual, a failed leader is not replaced until you ask for a switchover.")
        Failover failover,
    @Default("7")
        @Min(2)
        @Max(3600)
        @JsonPropertyDescription("The time within which a dead leader is noticed.")
        int leaseDurationSeconds,
    @Default("Operator")
        @ValidationRule(value = "self == oldSelf", message = "mode cannot change")
        @JsonPropertyDescription(
            "Operator only labels the leader, and does not stop one that is cut off. Agent runs an agent in each pod, which stops the old leader first. It cannot change.")
        Mode mode,
    @Default("Strict")
        @JsonPropertyDescription(
            "Strict or Failsafe. With Failsafe, the leader keeps leading through an outage of the store as long as all its peers answer.")
        Renewal renewal,
    @Default("7471")
        @Min(1)
        @Max(65535)
        @ValidationRule(value = "self == oldSelf", message = "peerPort cannot change")
        @JsonPropertyDescription(
            "The port on which each agent answers its peers and readiness probes.")
        int peerPort,
    @JsonPropertyDescription(
            "Where the election's record is stored. Default: a Kubernetes Lease. It cannot change.")
        @Nullable StoreChoice store) {

  /** A port of the leader's Service. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Port(
      @Pattern("^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$") @JsonPropertyDescription("The port's name.")
          @Nullable String name,
      @Required @Min(1) @Max(65535) @JsonPropertyDescription("The Service's port.") int port,
      @JsonPropertyDescription("The pod's port, by number or name. Default: the same number.")
          @Nullable IntOrString targetPort,
      @Default("TCP") @Pattern("^(TCP|UDP|SCTP)$") @JsonPropertyDescription("TCP, UDP or SCTP.")
          String protocol) {}

  /** Where a pod tells its load. */
  public record Load(
      @Required @JsonPropertyDescription("Its body is one number.") GroupEndpoint httpGet) {}

  /** A store other than the default. */
  public record StoreChoice(
      @Required @JsonPropertyDescription("A ZooKeeper or etcd ElectedCluster in this namespace.")
          ClusterRef clusterRef) {}

  /** An ElectedCluster by name. */
  public record ClusterRef(
      @Required
          @Pattern("^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$")
          @JsonPropertyDescription("Its name.")
          String name) {}

  /** What Kubernetes must say of a candidate. */
  public enum EligibleWhen {
    @JsonProperty("Ready")
    READY,
    @JsonProperty("Running")
    RUNNING
  }

  /** Whether a failed leader is replaced unasked. */
  public enum Failover {
    @JsonProperty("Automatic")
    AUTOMATIC,
    @JsonProperty("Manual")
    MANUAL
  }

  /** Who runs the election. */
  public enum Mode {
    @JsonProperty("Operator")
    OPERATOR,
    @JsonProperty("Agent")
    AGENT
  }

  /** What keeps an agent's lease alive. */
  public enum Renewal {
    @JsonProperty("Strict")
    STRICT,
    @JsonProperty("Failsafe")
    FAILSAFE
  }
}
