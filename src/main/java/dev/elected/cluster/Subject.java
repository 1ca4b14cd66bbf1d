package dev.elected.cluster;

import dev.elected.api.ClusterSpec;
import dev.elected.api.ClusterStatus;
import java.util.stream.Collectors;
import dev.elected.kube.KubeReader;
import dev.elected.quorum.Seat;
import dev.elected.api.ElectedBackup;
import dev.elected.api.ElectedCluster;
import dev.elected.engine.Engine;
import dev.elected.engine.Engines;
import java.time.Instant;
import java.util.List;

import dev.elected.quorum.Member;

/** The resource, its pods and its claims, as they were read when the pass began. */
record Subject(ElectedCluster resource, Names names, Engine engine, Inventory inventory, List<ElectedBackup> backups, Instant now) {

  static Subject read(ElectedCluster resource, KubeReader kube, List<ElectedBackup> backups, Instant now) {
    Names names = Names.of(resource);
    return new Subject(resource, names, Engines.named(resource.getSpec().engine()), Inventory.read(kube, names), backups, now);
  }

  ClusterSpec spec() {
    return resource.getSpec();
  }

  ClusterStatus status() {
    return resource.getStatus();
  }

  long generation() {
    return resource.getMetadata().getGeneration();
  }

  boolean nodeIsLost(Member member) {
    return member.report().isEmpty() && inventory.pod(member.id()).filter(pod -> PodStates.nodeIsLost(pod, now)).isPresent();
  }

  /** A leaving member is dropped before its removal, and a joiner is listed only once it votes. */
  String endpoints(ClusterRecord record) {
    return record.ledger().ids(Seat::votes).stream()
        .map(record.site(names)::host)
        .map(record.ledger().wiring().offersTls() ? engine::secureEndpoint : engine::endpoint)
        .collect(Collectors.joining(","));
  }
}
