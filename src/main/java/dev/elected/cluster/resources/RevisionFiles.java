package dev.elected.cluster.resources;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.elected.cluster.model.ClusterNames;
import dev.elected.cluster.model.ClusterRecord;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.cluster.model.Inventory;
import dev.elected.cluster.model.Revision;
import dev.elected.kube.KubeReader;
import dev.elected.quorum.ledger.Layout;
import dev.elected.support.CanonicalJson;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** The ConfigMap of each revision: its settings, and how each member may start now. */
public final class RevisionFiles {
  /** Lets a resource that lost its status go on updating the files of pods that still run. */
  private static final String INPUTS = "revision-v1.json";

  private RevisionFiles() {}

  static ConfigMap configMap(
      ClusterSnapshot snapshot, ClusterRecord record, String name, Layout layout) {
    Revision revision = record.revision(name);
    ClusterNames names = snapshot.names();
    return new ConfigMapBuilder()
        .withMetadata(names.owner().meta(names.files(name)))
        .addToData(snapshot.engine().files(revision.serverConfig(record.addresses(names)), layout))
        .addToData(INPUTS, CanonicalJson.write(revision))
        .build();
  }

  public static SortedMap<String, Revision> stored(ClusterSnapshot snapshot, KubeReader kube) {
    SortedMap<String, Revision> revisions = new TreeMap<>();
    for (ConfigMap files : kube.list(ConfigMap.class, snapshot.names().labels())) {
      read(files)
          .filter(
              revision -> Inventory.nameOf(files).equals(snapshot.names().files(revision.name())))
          .filter(revision -> snapshot.runningRevisions().contains(revision.name()))
          .ifPresent(revision -> revisions.put(revision.name(), revision));
    }
    return revisions;
  }

  private static Optional<Revision> read(ConfigMap files) {
    try {
      return Optional.ofNullable(
          CanonicalJson.MAPPER.readValue(
              files.getData().getOrDefault(INPUTS, "null"), Revision.class));
    } catch (JsonProcessingException editedByHand) {
      return Optional.empty();
    }
  }
}
