package dev.elected.user;

import dev.elected.api.Reason;
import dev.elected.api.Refusal;
import dev.elected.api.cluster.Auth;
import dev.elected.api.user.ElectedUser;
import dev.elected.kube.LabelSelectors;
import io.fabric8.kubernetes.api.model.LabelSelector;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;

/** Which namespaces may hold a cluster's users, during one pass. */
final class NamespaceAdmission {
  private final UserRules rules;
  private final Predicate<String> selected;

  NamespaceAdmission(UserRules rules, NamespaceLabels namespaces) {
    this.rules = rules;
    Auth.NamespaceSelector given = rules.cluster().auth().userNamespaces();
    if (given == null) {
      selected = name -> false;
    } else {
      LabelSelector selector = LabelSelectors.of(given);
      Function<String, Map<String, String>> labels = namespaces.snapshot();
      selected = name -> LabelSelectors.selects(selector, labels.apply(name));
    }
  }

  UserRules rules() {
    return rules;
  }

  /** Throws {@link NotYet} if that cannot be told. */
  boolean admits(ElectedUser user) {
    return !rules.isTenant(user) || selected.test(user.getMetadata().getNamespace());
  }

  void require(ElectedUser user) {
    if (!admits(user)) {
      throw new Refusal(
          Reason.NAMESPACE_NOT_ALLOWED,
          "spec.auth.userNamespaces of the ElectedCluster %s does not select this namespace. Ask its owner to add it."
              .formatted(rules.cluster().owner()));
    }
  }
}
