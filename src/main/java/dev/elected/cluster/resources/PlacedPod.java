package dev.elected.cluster.resources;

import dev.elected.cluster.model.ClusterNames;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.engine.ServerConfig;
import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.Placement;
import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.AffinityBuilder;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.LabelSelectorRequirement;
import io.fabric8.kubernetes.api.model.NodeSelectorRequirement;
import io.fabric8.kubernetes.api.model.NodeSelectorTerm;
import io.fabric8.kubernetes.api.model.PodAntiAffinity;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.WeightedPodAffinityTerm;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes the pod template carry a {@link Placement}. */
record PlacedPod(ClusterSnapshot snapshot, Ledger ledger, Placement placement) {
  /**
   * On the pod of the voter that is to leave next. It goes with that pod, as its name would not.
   */
  static final String LEAVING = "elected.dev/leaving";

  void shape(PodTemplateSpec template) {
    MemberId id = placement.member();
    PodSpec pod = template.getSpec();
    template.getMetadata().getAnnotations().put(ClusterNames.PLACED_FOR, id.toString());
    placement
        .node()
        .ifPresent(
            node -> {
              template.getMetadata().getAnnotations().put(ClusterNames.PINNED_TO, node);
              pin(pod, node);
            });
    spread(pod);
    Container server = pod.getContainers().get(0);
    if (ledger.logDisks().includes(id) && !ledger.logDisks().inTemplate()) {
      pod.getVolumes().add(PodTemplates.claim(snapshot.names(), "log", id));
      server.getVolumeMounts().add(PodTemplates.mount("log", ServerConfig.LOG));
    }
    server.getPorts().addAll(new StandIn(snapshot, ledger).portsFor(id));
  }

  /** On top of the user's own terms, of which any one is enough. */
  private static void pin(PodSpec pod, String node) {
    Affinity affinity =
        new AffinityBuilder(pod.getAffinity())
            .editOrNewNodeAffinity()
            .editOrNewRequiredDuringSchedulingIgnoredDuringExecution()
            .endRequiredDuringSchedulingIgnoredDuringExecution()
            .endNodeAffinity()
            .build();
    List<NodeSelectorTerm> terms =
        affinity
            .getNodeAffinity()
            .getRequiredDuringSchedulingIgnoredDuringExecution()
            .getNodeSelectorTerms();
    if (terms.isEmpty()) {
      terms.add(new NodeSelectorTerm());
    }
    terms.forEach(
        term ->
            term.getMatchFields()
                .add(new NodeSelectorRequirement("metadata.name", "In", List.of(node))));
    pod.setAffinity(affinity);
  }

  /** The pod is spread as if the voter that it relieves had gone already. */
  private void spread(PodSpec pod) {
    var staying = new LabelSelectorRequirement(LEAVING, "DoesNotExist", List.of());
    pod.getTopologySpreadConstraints()
        .forEach(rule -> rule.setLabelSelector(and(rule.getLabelSelector(), staying)));
    PodAntiAffinity apart =
        pod.getAffinity() == null ? null : pod.getAffinity().getPodAntiAffinity();
    if (apart == null) {
      return;
    }
    apart.getPreferredDuringSchedulingIgnoredDuringExecution().stream()
        .map(WeightedPodAffinityTerm::getPodAffinityTerm)
        .forEach(term -> term.setLabelSelector(and(term.getLabelSelector(), staying)));
    List<String> companions =
        placement.companions().stream().map(snapshot.names()::member).toList();
    if (!companions.isEmpty()) {
      var others = new LabelSelectorRequirement(ClusterNames.POD_NAME, "NotIn", companions);
      apart
          .getRequiredDuringSchedulingIgnoredDuringExecution()
          .forEach(term -> term.setLabelSelector(and(term.getLabelSelector(), others)));
    }
  }

  /** An absent selector matches no pod. */
  private static @Nullable LabelSelector and(
      @Nullable LabelSelector selector, LabelSelectorRequirement more) {
    return selector == null ? null : selector.edit().addToMatchExpressions(more).build();
  }
}
