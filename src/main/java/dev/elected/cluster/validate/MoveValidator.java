package dev.elected.cluster.validate;

import dev.elected.api.Refusal;
import dev.elected.api.cluster.ClusterSpec;
import dev.elected.cluster.model.ClusterRecord;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.cluster.model.EffectiveSpec;
import dev.elected.engine.ServerConfig;
import dev.elected.kube.KubeReader;
import dev.elected.quorum.Observation;
import dev.elected.quorum.member.MemberId;
import java.util.Optional;

/** Finds the members that the spec would move, and whether they can have a spare. */
record MoveValidator(ClusterSnapshot snapshot, KubeReader kube) {
  /** For a spec that is new. */
  void check(ClusterSpec spec, ClusterRecord record, ServerConfig serverConfig) {
    if (MemberIds.spareOf(snapshot, spec, serverConfig).isPresent()
        || record.ledger().allFounding()) {
      return;
    }
    ClusterRecord known =
        new StorageValidator(snapshot, kube).withFixedClasses(record, spec.storage());
    Optional<String> misfit =
        new DiskFit(snapshot.inventory(), known, spec.storage())
            .misfits().values().stream().findFirst();
    if (misfit.isPresent()) {
      throw Refusal.invalid(
          "The members would be rebuilt, as %s. But %s. Set it back, or lower spec.replicas."
              .formatted(misfit.get(), MemberIds.noSpare(snapshot, spec)));
    }
  }

  EffectiveSpec complete(EffectiveSpec effective, Observation seen) {
    ClusterSpec spec = effective.spec();
    ClusterRecord record =
        new StorageValidator(snapshot, kube).withFixedClasses(effective.record(), spec.storage());
    Optional<MemberId> spare =
        MemberIds.spareOf(
            snapshot,
            spec,
            record.revision(effective.revision()).serverConfig(record.addresses(snapshot.names())));
    EffectiveSpec known =
        effective
            .withRecord(record)
            .withMisfits(new DiskFit(snapshot.inventory(), record, spec.storage()).misfits());
    boolean due =
        !seen.with(record.ledger()).withMisfits(known.misfits()).votersToRebuild().isEmpty();
    try {
      spare
          .filter(id -> due && record.ledger().stateOf(id).isEmpty())
          .ifPresent(
              id -> {
                new MemberIds(snapshot, kube).requireFree(id, spec.storage());
                // The spec may have been accepted while no leader could tell the size of the data.
                new StorageValidator(snapshot, kube)
                    .requireRoom(record, spec.storage(), seen.dataSize());
              });
      return known.withSpare(spare);
    } catch (Refusal noSpare) {
      return known.withRefusal(known.refusal().or(() -> Optional.of(noSpare)));
    }
  }
}
