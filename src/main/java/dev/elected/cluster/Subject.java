package dev.elected.cluster;

import dev.elected.api.ElectedBackup;
import dev.elected.api.ElectedCluster;
import dev.elected.engine.Engine;
import dev.elected.engine.Engines;
import java.time.Instant;
import java.util.List;

/** The cluster that a pass is about, as it was read when the pass began. */
record Subject(
    ElectedCluster resource,
    Names names,
    Engine engine,
    Kube kube,
    Inventory inventory,
    List<ElectedBackup> backups,
    Instant now) {

  static Subject read(
      ElectedCluster resource, Kube kube, List<ElectedBackup> backups, Instant now) {
    Names names = Names.of(resource);
    return new Subject(
        resource,
        names,
        Engines.named(resource.getSpec().engine()),
        kube,
        Inventory.read(kube, names),
        backups,
        now);
  }

  Subject with(ElectedCluster written) {
    return new Subject(written, names, engine, kube, inventory, backups, now);
  }

  long generation() {
    return resource.getMetadata().getGeneration();
  }
}
