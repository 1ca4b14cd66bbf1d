package dev.elected.cluster.model;

import dev.elected.api.cluster.Auth;
import dev.elected.api.cluster.ClusterLabels;
import dev.elected.api.cluster.ElectedCluster;
import dev.elected.api.user.UserStatus;
import dev.elected.engine.Login;
import dev.elected.kube.Owner;
import dev.elected.quorum.member.MemberId;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.Map;
import java.util.TreeMap;

/** The names, labels and ownership of one cluster's objects. */
public record ClusterNames(Owner owner) {
  public static final String MEMBER_ID = "elected.dev/member-id";
  public static final String ROLE = "elected.dev/role";
  public static final String REVISION = "elected.dev/revision";

  /** Every Service selects by it. A pod is born with "true", so it needs no running operator. */
  public static final String IN_SERVICE = "elected.dev/in-service";

  public static final String POD_NAME = "statefulset.kubernetes.io/pod-name";

  /** On a pod that was made with a member's placement: that member's ID. */
  public static final String PLACED_FOR = "elected.dev/placed-for";

  /** Beside it: the node that was asked for. */
  public static final String PINNED_TO = "elected.dev/pinned-to";

  public static ClusterNames of(ElectedCluster resource) {
    return new ClusterNames(
        Owner.byLabels(resource, ClusterLabels.of(resource.getMetadata().getName())));
  }

  /** Of a pod or its template; empty if it names none. */
  public static String revisionOf(ObjectMeta pod) {
    return pod.getLabels().getOrDefault(REVISION, "");
  }

  public String namespace() {
    return owner.namespace();
  }

  public String name() {
    return owner.name();
  }

  /** Tells this cluster from a copy of it. */
  public String home() {
    return namespace() + "/" + name();
  }

  public String member(MemberId id) {
    return name() + "-" + id;
  }

  public String claim(String volume, MemberId id) {
    return volume + "-" + member(id);
  }

  public String files(String revision) {
    return name() + "-" + revision;
  }

  public String leader() {
    return name() + "-leader";
  }

  public String connection() {
    return name() + "-connection";
  }

  public String credentials() {
    return name() + "-credentials";
  }

  /** Not NAME-root, which a Secret of the user's own is likely to have. */
  public String rootSecret() {
    return UserStatus.secretOf(name() + "-" + Login.ROOT);
  }

  /** Where the operator keeps the newest password that it has accepted for root. */
  public Auth.SecretKey rootPassword() {
    return new Auth.SecretKey(rootSecret(), "accepted-password");
  }

  public String certificates() {
    return name() + "-certificates";
  }

  /** Not the bare name, which a policy of the user's own is likely to have. */
  public String policy() {
    return name() + "-members";
  }

  /** What marks an object as this cluster's. The resource's own labels are never copied. */
  public Map<String, String> labels() {
    return new TreeMap<>(owner.labels());
  }

  public String selector() {
    return "%s=%s,%s=%s"
        .formatted(ClusterLabels.CLUSTER, name(), ClusterLabels.MANAGED_BY, ClusterLabels.OPERATOR);
  }
}
