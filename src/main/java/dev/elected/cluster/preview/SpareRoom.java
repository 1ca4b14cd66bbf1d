package dev.elected.cluster.preview;

import dev.elected.api.Reason;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.cluster.model.EffectiveSpec;
import dev.elected.cluster.model.Inventory;
import dev.elected.cluster.resources.PodTemplates;
import dev.elected.quorum.Step;
import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeAffinity;
import io.fabric8.kubernetes.api.model.NodeSelector;
import io.fabric8.kubernetes.api.model.NodeSelectorTerm;
import io.fabric8.kubernetes.api.model.PodAffinityTerm;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.storage.StorageClass;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Foretells whether a spare could start. The operator reads neither nodes nor storage classes, and
 * finds out by trying. Of the scheduler's rules, only those that often stand in the way are known
 * here.
 */
record SpareRoom(ClusterSnapshot snapshot, EffectiveSpec effective, PreviewReader kube) {
  /** The wait at which the move would stall, with the spare on that node or on any. */
  Optional<Step> obstacle(Optional<String> named) {
    return missingClass()
        .or(() -> kube.listGlobal(Node.class).flatMap(nodes -> noNode(named, nodes)));
  }

  private Optional<Step> missingClass() {
    Optional<List<String>> known =
        kube.listGlobal(StorageClass.class)
            .map(all -> all.stream().map(Inventory::nameOf).toList());
    return effective.spec().storage().volumes().values().stream()
        .flatMap(volume -> Stream.ofNullable(volume.storageClassName()))
        .filter(name -> !name.isEmpty() && known.filter(names -> !names.contains(name)).isPresent())
        .findFirst()
        .map(
            name ->
                Step.waitFor(
                    Reason.SPARE_CANNOT_START,
                    "There is no storage class %s, so the spare would not start. No other member is touched.",
                    name));
  }

  private Optional<Step> noNode(Optional<String> named, List<Node> nodes) {
    PodTemplateSpec template = PodTemplates.of(snapshot, effective.record(), effective.revision());
    List<Node> usable =
        nodes.stream()
            .filter(node -> named.stream().allMatch(Inventory.nameOf(node)::equals))
            .filter(node -> takes(node, template.getSpec()))
            .toList();
    if (usable.isEmpty()) {
      return Optional.of(
          Step.waitFor(
              Reason.SPARE_CANNOT_START,
              "There is no node %sthat takes the members' pods, so the spare would not start. No other member is touched.",
              named.map(name -> name + " ").orElse("")));
    }
    Set<String> taken =
        snapshot.pods().stream()
            .filter(pod -> Inventory.idOf(pod).filter(effective.desired()::includes).isPresent())
            .flatMap(pod -> Stream.ofNullable(pod.getSpec().getNodeName()))
            .collect(Collectors.toSet());
    List<Node> occupied =
        nodes.stream().filter(node -> taken.contains(Inventory.nameOf(node))).toList();
    List<String> keys = exclusiveKeys(template);
    boolean room =
        usable.stream()
            .anyMatch(
                node ->
                    keys.stream()
                        .noneMatch(
                            key -> occupied.stream().anyMatch(other -> share(key, node, other))));
    return Optional.of(
            Step.waitFor(
                Reason.NO_ROOM_FOR_SPARE,
                "The pods' required anti-affinity leaves no node for a spare, so no member is touched. Add a node, or make the anti-affinity a preferred one; or do with one voter fewer meanwhile: kubectl elected replace --no-spare."))
        .filter(unused -> !room);
  }

  private static boolean share(String key, Node one, Node other) {
    String value = one.getMetadata().getLabels().get(key);
    return value != null && value.equals(other.getMetadata().getLabels().get(key));
  }

  /** The topology keys in which no two members may be alike. */
  private static List<String> exclusiveKeys(PodTemplateSpec template) {
    return Stream.ofNullable(template.getSpec().getAffinity())
        .flatMap(affinity -> Stream.ofNullable(affinity.getPodAntiAffinity()))
        .flatMap(apart -> apart.getRequiredDuringSchedulingIgnoredDuringExecution().stream())
        .filter(
            term ->
                term.getLabelSelector() != null
                    && selects(term.getLabelSelector(), template.getMetadata().getLabels()))
        .map(PodAffinityTerm::getTopologyKey)
        .toList();
  }

  private static boolean takes(Node node, PodSpec pod) {
    Map<String, String> labels = node.getMetadata().getLabels();
    List<NodeSelectorTerm> terms =
        Optional.ofNullable(pod.getAffinity())
            .map(Affinity::getNodeAffinity)
            .map(NodeAffinity::getRequiredDuringSchedulingIgnoredDuringExecution)
            .map(NodeSelector::getNodeSelectorTerms)
            .orElse(List.of(new NodeSelectorTerm()));
    return selects(new LabelSelector(List.of(), pod.getNodeSelector()), labels)
        && terms.stream()
            .anyMatch(
                term ->
                    term.getMatchExpressions().stream()
                        .allMatch(
                            rule ->
                                holds(
                                    labels.get(rule.getKey()),
                                    rule.getOperator(),
                                    rule.getValues())))
        && node.getSpec().getTaints().stream()
            .filter(taint -> !taint.getEffect().equals("PreferNoSchedule"))
            .allMatch(
                taint ->
                    pod.getTolerations().stream()
                        .anyMatch(
                            given ->
                                given.getKey() == null || given.getKey().equals(taint.getKey())));
  }

  private static boolean selects(LabelSelector selector, Map<String, String> labels) {
    return labels.entrySet().containsAll(selector.getMatchLabels().entrySet())
        && selector.getMatchExpressions().stream()
            .allMatch(
                rule -> holds(labels.get(rule.getKey()), rule.getOperator(), rule.getValues()));
  }

  private static boolean holds(@Nullable String value, String operator, List<String> values) {
    return switch (operator) {
      case "In" -> value != null && values.contains(value);
      case "NotIn" -> value == null || !values.contains(value);
      case "DoesNotExist" -> value == null;
      default -> value != null;
    };
  }
}
