package dev.elected.cluster;

import dev.elected.api.ClusterLabels;
import dev.elected.api.ElectedCluster;
import dev.elected.engine.Refusal;
import dev.elected.quorum.MemberId;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import java.util.Map;
import java.util.TreeMap;

/** The names, labels and ownership of one cluster's objects. */
record Names(String namespace, String name, String uid) {
  static final String MEMBER_ID = "elected.dev/member-id";
  static final String ROLE = "elected.dev/role";
  static final String REVISION = "elected.dev/revision";

  /** Every Service selects by it. A pod is born with "true", so it needs no running operator. */
  static final String IN_SERVICE = "elected.dev/in-service";

  static Names of(ElectedCluster resource) {
    ObjectMeta meta = resource.getMetadata();
    return new Names(meta.getNamespace(), meta.getName(), meta.getUid());
  }

  String member(MemberId id) {
    return name + "-" + id;
  }

  String claim(String volume, MemberId id) {
    return volume + "-" + member(id);
  }

  String files(String revision) {
    return name + "-" + revision;
  }

  String leader() {
    return name + "-leader";
  }

  String connection() {
    return name + "-connection";
  }

  String credentials() {
    return name + "-credentials";
  }

  String certificates() {
    return name + "-certificates";
  }

  /** Not the bare name, which a policy of the user's own is likely to have. */
  String policy() {
    return name + "-members";
  }

  /** What marks an object as this cluster's. The resource's own labels are never copied. */
  Map<String, String> labels() {
    return new TreeMap<>(ClusterLabels.of(name));
  }

  String selector() {
    return ClusterLabels.CLUSTER
        + "="
        + name
        + ","
        + ClusterLabels.MANAGED_BY
        + "="
        + ClusterLabels.OPERATOR;
  }

  OwnerReference owner() {
    return new OwnerReferenceBuilder()
        .withApiVersion(HasMetadata.getApiVersion(ElectedCluster.class))
        .withKind(HasMetadata.getKind(ElectedCluster.class))
        .withName(name)
        .withUid(uid)
        .withController(true)
        .build();
  }

  /** For an object that goes when the resource does. */
  ObjectMeta meta(String objectName) {
    return new ObjectMetaBuilder()
        .withNamespace(namespace)
        .withName(objectName)
        .withLabels(labels())
        .withOwnerReferences(owner())
        .build();
  }

  /** Throws unless the operator made the object for a cluster of this name. */
  void requireOurs(HasMetadata object) {
    ObjectMeta meta = object.getMetadata();
    boolean owned =
        meta.getOwnerReferences().stream().anyMatch(owner -> owner.getUid().equals(uid));
    if (!owned && !meta.getLabels().entrySet().containsAll(labels().entrySet())) {
      throw conflict(
          object.getKind() + " " + meta.getName() + " exists and belongs to something else");
    }
  }

  static Refusal conflict(String cause) {
    return new Refusal(
        "NameConflict",
        cause + ". It is left alone; remove it, or give this cluster another name.");
  }
}
