package dev.elected.cluster;

import dev.elected.kube.Owner;
import dev.elected.api.ClusterLabels;
import dev.elected.api.ElectedCluster;
import dev.elected.api.Refusal;
import dev.elected.quorum.MemberId;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import java.util.Map;
import java.util.TreeMap;

/** The names, labels and ownership of one cluster's objects. */
record Names(Owner owner) {
  static final String MEMBER_ID = "elected.dev/member-id";
  static final String ROLE = "elected.dev/role";
  static final String REVISION = "elected.dev/revision";

  /** Every Service selects by it. A pod is born with "true", so it needs no running operator. */
  static final String IN_SERVICE = "elected.dev/in-service";

  static Names of(ElectedCluster resource) {
    return new Names(Owner.byLabels(resource, ClusterLabels.of(resource.getMetadata().getName())));
  }

  String namespace() { return owner.namespace(); }

  String name() { return owner.name(); }

  String member(MemberId id) {
    return name() + "-" + id;
  }

  String claim(String volume, MemberId id) {
    return volume + "-" + member(id);
  }

  String files(String revision) {
    return name() + "-" + revision;
  }

  String leader() {
    return name() + "-leader";
  }

  String connection() {
    return name() + "-connection";
  }

  String credentials() {
    return name() + "-credentials";
  }

  String certificates() {
    return name() + "-certificates";
  }

  /** Not the bare name, which a policy of the user's own is likely to have. */
  String policy() {
    return name() + "-members";
  }

  /** What marks an object as this cluster's. The resource's own labels are never copied. */
  Map<String, String> labels() {
    return new TreeMap<>(owner.labels());
  }

  String selector() {
    return ClusterLabels.CLUSTER
        + "=" + name() + ","
        + ClusterLabels.MANAGED_BY
        + "="
        + ClusterLabels.OPERATOR;
  }

  
}
