package dev.elected.kube;

import dev.elected.api.Auth;
import dev.elected.support.CanonicalJson;
import io.fabric8.kubernetes.api.model.LabelSelector;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Label selectors, as Kubernetes reads them. */
public final class LabelSelectors {
  private LabelSelectors() {}

  public static LabelSelector of(Auth.NamespaceSelector selector) {
    return CanonicalJson.MAPPER.convertValue(selector, LabelSelector.class);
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
