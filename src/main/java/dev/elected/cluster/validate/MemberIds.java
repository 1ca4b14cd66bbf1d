package dev.elected.cluster.validate;

import dev.elected.api.Refusal;
import dev.elected.api.cluster.ClusterSpec;
import dev.elected.api.cluster.Storage;
import dev.elected.cluster.model.ClusterNames;
import dev.elected.cluster.model.ClusterRecord;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.engine.ServerConfig;
import dev.elected.kube.KubeReader;
import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.MemberRange;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import java.util.Optional;

/** Checks that members can have the IDs that a spec asks for, and the names that go with them. */
record MemberIds(ClusterSnapshot snapshot, KubeReader kube) {
  /** For a spec that is new. */
  void check(ClusterSpec spec, ClusterRecord record, ServerConfig serverConfig) {
    MemberRange wanted = ClusterRecord.membersOf(spec);
    Ledger ledger = record.ledger();
    if (ledger.founders() > 0 && !ledger.firstId().equals(wanted.first())) {
      throw Refusal.invalid(
          "spec.firstMemberID is %s, and the claims are those of a cluster that begins at %s. Delete this resource, and apply it with that ID."
              .formatted(wanted.first(), ledger.firstId()));
    }
    MemberRange allowed = snapshot.engine().allowedIds(serverConfig, wanted.first());
    for (MemberId id : wanted.ids()) {
      if (!allowed.includes(id)) {
        throw Refusal.invalid(
            "spec.firstMemberID and spec.replicas ask for member %s, which %s cannot have with this spec.config."
                .formatted(id, snapshot.engine().name()));
      }
    }
    ClusterNames names = snapshot.names();
    if (record.accepted().isEmpty()) {
      requireFree(StatefulSet.class, names.name());
      requireFree(PodDisruptionBudget.class, names.name());
      requireFree(Service.class, names.name());
      requireFree(Service.class, names.leader());
      requireFree(Secret.class, names.connection());
      MemberRange.upTo(wanted.first(), snapshot.engine().precreatedServices())
          .ids()
          .forEach(id -> requireFree(Service.class, names.member(id)));
    }
    wanted.ids().forEach(id -> requireFree(id, spec.storage()));
  }

  /** Absent if the engine has no ID left. */
  static Optional<MemberId> spareOf(
      ClusterSnapshot snapshot, ClusterSpec spec, ServerConfig serverConfig) {
    MemberRange wanted = ClusterRecord.membersOf(spec);
    return wanted.neighbourIn(snapshot.engine().allowedIds(serverConfig, wanted.first()));
  }

  static String noSpare(ClusterSnapshot snapshot, ClusterSpec spec) {
    return "%s has no member ID left for a spare beside %d members"
        .formatted(snapshot.engine().name(), spec.replicas());
  }

  /** A member that has a pod may yet be given a log claim. */
  void requireFree(MemberId id, Storage storage) {
    ClusterNames names = snapshot.names();
    storage.volumes().keySet().stream()
        .filter(volume -> snapshot.inventory().claim(volume, id).isEmpty())
        .forEach(volume -> requireFree(PersistentVolumeClaim.class, names.claim(volume, id)));
    if (snapshot.inventory().pod(id).isEmpty()) {
      requireFree(Pod.class, names.member(id));
      requireFree(Service.class, names.member(id));
    }
  }

  private <T extends HasMetadata> void requireFree(Class<T> type, String name) {
    kube.get(type, name).ifPresent(snapshot.owner()::requireOwns);
  }
}
