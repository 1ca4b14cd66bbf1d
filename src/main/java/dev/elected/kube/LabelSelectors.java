package dev.elected.kube;

import dev.elected.api.cluster.Auth;
import dev.elected.api.group.GroupSelector;
import dev.elected.support.CanonicalJson;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.LabelSelectorRequirement;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Label selectors, as Kubernetes reads them. */
public final class LabelSelectors {
  private LabelSelectors() {}

  public static LabelSelector of(Auth.NamespaceSelector selector) {
    return CanonicalJson.MAPPER.convertValue(selector, LabelSelector.class);
  }

  public static LabelSelector of(GroupSelector selector) {
    return CanonicalJson.MAPPER.convertValue(selector, LabelSelector.class);
  }

  public static LabelSelector having(String label) {
    var exists = new LabelSelectorRequirement(label, "Exists", List.of());
    return new LabelSelector(List.of(exists), Map.of());
  }

  public static boolean selects(@Nullable LabelSelector selector, Map<String, String> labels) {
    return selector == null
        || (labels.entrySet().containsAll(selector.getMatchLabels().entrySet())
            && selector.getMatchExpressions().stream()
                .allMatch(
                    one ->
                        switch (one.getOperator()) {
                          case "In" -> one.getValues().contains(labels.get(one.getKey()));
                          case "NotIn" -> !one.getValues().contains(labels.get(one.getKey()));
                          case "Exists" -> labels.containsKey(one.getKey());
                          default -> !labels.containsKey(one.getKey());
                        }));
  }
}
