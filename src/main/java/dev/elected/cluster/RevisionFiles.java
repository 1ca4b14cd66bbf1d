package dev.elected.cluster;

import dev.elected.support.CanonicalJson;
import dev.elected.kube.KubeReader;
import com.fasterxml.jackson.core.JsonProcessingException;
import dev.elected.quorum.Layout;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** The ConfigMap of each revision: its settings, and how each member may start now. */
final class RevisionFiles {
  /** Lets a resource that lost its status go on updating the files of pods that still run. */
  private static final String INPUTS = "revision-v1.json";

  private RevisionFiles() {}

  static ConfigMap configMap(Subject subject, ClusterRecord record, String name, Layout layout) {
    Revision revision = record.revision(name);
    Names names = subject.names();
    return new ConfigMapBuilder()
        .withMetadata(names.owner().meta(names.files(name)))
        .addToData(subject.engine().files(revision.blueprint(record.site(names)), layout))
        .addToData(INPUTS, CanonicalJson.write(revision))
        .build();
  }

  static SortedMap<String, Revision> stored(Subject subject, KubeReader kube) {
    SortedMap<String, Revision> revisions = new TreeMap<>();
    for (ConfigMap files : kube.list(ConfigMap.class, subject.names().labels())) {
      read(files)
          .filter(
              revision -> Inventory.nameOf(files).equals(subject.names().files(revision.name())))
          .filter(
              revision ->
                  subject.inventory().pods().values().stream()
                      .anyMatch(
                          pod ->
                              revision
                                  .name()
                                  .equals(pod.getMetadata().getLabels().get(Names.REVISION))))
          .ifPresent(revision -> revisions.put(revision.name(), revision));
    }
    return revisions;
  }

  private static Optional<Revision> read(ConfigMap files) {
    try {
      return Optional.ofNullable(
          CanonicalJson.MAPPER.readValue(files.getData().getOrDefault(INPUTS, "null"), Revision.class));
    } catch (JsonProcessingException editedByHand) {
      return Optional.empty();
    }
  }
}
