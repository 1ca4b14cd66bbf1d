package dev.elected.candidacy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.elected.api.ActionRequest;
import dev.elected.api.group.ElectedGroupSpec;
import dev.elected.api.group.ElectedGroupSpec.EligibleWhen;
import dev.elected.api.group.ElectedGroupSpec.Failover;
import dev.elected.api.group.ElectedGroupSpec.Mode;
import dev.elected.api.group.ElectedGroupSpec.Renewal;
import dev.elected.api.group.ElectedGroupStatus;
import dev.elected.election.ElectionHistory;
import dev.elected.election.Lease;
import dev.elected.election.policy.Rules;
import dev.elected.support.Json;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** An ElectedGroup as the operator and the agents both read it, and the names that follow. */
@RecordBuilder
public record Group(
    String namespace,
    String name,
    String uid,
    boolean deleting,
    Map<String, String> annotations,
    ElectedGroupSpec spec,
    ElectedGroupStatus status)
    implements GroupBuilder.With {
  public static final String LABEL = "elected.dev/group";

  /** Set once the group has started. A restored one brings the UID of the original along in it. */
  public static final String UID = "elected.dev/uid";

  public static final String RESET_ROSTER = "reset-roster";

  /** Of the status, this reads only what an agent needs. */
  public static Group from(JsonNode resource) {
    JsonNode metadata = resource.path("metadata");
    ObjectNode status = resource.has("status") ? resource.get("status").deepCopy() : Json.object();
    return new Group(
        metadata.path("namespace").asText(),
        metadata.path("name").asText(),
        metadata.path("uid").asText(),
        metadata.has("deletionTimestamp"),
        GroupPod.texts(metadata.path("annotations")),
        Json.convert(resource.path("spec"), ElectedGroupSpec.class),
        Json.convert(status.retain("term", "store", "actions"), ElectedGroupStatus.class));
  }

  /** Whether the operator has set it above every earlier group of its name. */
  public boolean hasStarted() {
    return uid.equals(annotations.get(UID));
  }

  public boolean hasAgents() {
    return spec.mode() == Mode.AGENT;
  }

  public boolean needsReady() {
    return spec.eligibleWhen() == null ? !hasAgents() : spec.eligibleWhen() == EligibleWhen.READY;
  }

  public Lease lease() {
    return new Lease(
        Duration.ofSeconds(spec.leaseDurationSeconds()), spec.renewal() == Renewal.FAILSAFE);
  }

  /** Zero in Operator mode, where no leader holds a lease. */
  public Duration agentsLease() {
    return hasAgents() ? lease().length() : Duration.ZERO;
  }

  public Rules rules() {
    String pinned = requireNonNullElse(spec.pinnedPodName(), "");
    return new Rules(pinned, spec.failover() == Failover.MANUAL, spec.maxLoad(), lease().length());
  }

  /** The request of that name, unless its token has been answered. */
  public Optional<ActionRequest> pending(String action, ElectionHistory history) {
    return ActionRequest.in(annotations, action)
        .filter(request -> !history.answered(action, request.token()))
        .filter(request -> status.actions().stream().noneMatch(done -> done.answers(request)));
  }

  /** The highest term that was ever published. A record below it has lost writes. */
  public long termFloor(List<GroupPod> pods) {
    return Math.max(
        status.term(), pods.stream().mapToLong(pod -> pod.roleLabels().term()).max().orElse(0));
  }

  /** The API path of the pods that the selector, in its text form, picks. */
  public String pods(String selector) {
    return pods() + "?labelSelector=" + URLEncoder.encode(selector, UTF_8);
  }

  public String pods() {
    return "/api/v1/namespaces/" + namespace + "/pods";
  }

  public String leaseName() {
    return name + "-election";
  }

  /** The Lease in which agents renew, when the record is in a Lease too. */
  public String renewalName() {
    return leaseName() + "-renewal";
  }

  /** The name of the agents' Role and RoleBinding, and of the Secret with their shared key. */
  public String agentName() {
    return name + "-agent";
  }

  /** The connection Secret of the cluster that is its store. */
  public Optional<String> storeSecret() {
    return Optional.ofNullable(spec.store())
        .map(store -> store.clusterRef().name() + "-connection");
  }

  /** The ElectedUser with which agents log in to a store that has users. */
  public String userName() {
    return name + "-group";
  }

  /** Under which all groups of its namespace keep their records. */
  String namespacePath() {
    return "/elected/" + namespace;
  }

  /** All that the agents' login may touch. */
  public String loginPath() {
    return namespacePath() + "/" + name;
  }

  /** With the UID, so that an earlier group's agents and locks stay apart from this one's. */
  public String storePath() {
    return loginPath() + "/" + uid;
  }

  /** The label and the owner of each object that is made for the group. */
  public ObjectNode ownedMetadata() {
    ObjectNode metadata = Json.object();
    metadata.putObject("labels").put(LABEL, name);
    ObjectNode owner = metadata.putArray("ownerReferences").addObject();
    owner.put("apiVersion", "elected.dev/v1").put("kind", "ElectedGroup");
    owner.put("name", name).put("uid", uid).put("controller", true);
    return metadata;
  }
}
