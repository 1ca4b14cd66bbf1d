package dev.elected.group.resources;

import dev.elected.api.Reason;
import dev.elected.api.user.UserStatus;
import dev.elected.candidacy.Group;
import dev.elected.candidacy.GroupPod;
import dev.elected.group.model.Problem;
import dev.elected.kube.Kube;
import dev.elected.kube.OwnedObjects;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.rbac.PolicyRule;
import io.fabric8.kubernetes.api.model.rbac.PolicyRuleBuilder;
import io.fabric8.kubernetes.api.model.rbac.Role;
import io.fabric8.kubernetes.api.model.rbac.RoleBinding;
import io.fabric8.kubernetes.api.model.rbac.RoleRef;
import io.fabric8.kubernetes.api.model.rbac.Subject;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * What agents need: a Role, bound to the service accounts of the group's pods, and a shared key.
 */
public record AgentAccess(Kube kube, Group group) {
  /** Every pod that names no account has this one. */
  public static final String SHARED = "default";

  /** Until this is so, no agent can have led. */
  public boolean granted() {
    return kube.get(Role.class, group.agentName()).isPresent();
  }

  /**
   * It stops at the first trouble: a binding to a Role that is not ours would hand out somebody
   * else's rights.
   */
  public Optional<Problem> ensure(List<GroupPod> pods) {
    List<String> bound = new ArrayList<>();
    return merge(Reason.SECRET_REFUSED, new Secret(), AgentAccess::generateKey)
        .or(() -> merge(Reason.ROLE_REFUSED, new Role(), role -> role.setRules(rules(pods))))
        .or(
            () ->
                merge(
                    Reason.ROLE_BINDING_REFUSED,
                    new RoleBinding(),
                    it -> bound.addAll(bind(it, pods))))
        .or(() -> sharedAccount(pods, bound));
  }

  private Optional<Problem> sharedAccount(List<GroupPod> pods, List<String> bound) {
    String message =
        "%s runs as the ServiceAccount default, which other pods share, %s. Create an account for the"
            + " group, and name it in the pods' serviceAccountName.";
    String effect =
        bound.contains(SHARED)
            ? "and which keeps the agents' rights only until no pod of the group uses it"
            : "so its agent gets no rights";
    return pods.stream()
        .filter(pod -> pod.serviceAccount().equals(SHARED))
        .filter(pod -> bound.contains(SHARED) || pod.phase() != GroupPod.PodPhase.TERMINATING)
        .map(GroupPod::name)
        .min(Comparator.naturalOrder())
        .map(pod -> message.formatted(pod, effect))
        .map(
            text ->
                bound.isEmpty()
                    ? Problem.stalled(Reason.SHARED_SERVICE_ACCOUNT, text)
                    : Problem.degraded(Reason.SHARED_SERVICE_ACCOUNT, text));
  }

  private <T extends HasMetadata> Optional<Problem> merge(
      Reason ifRefused, T blank, Consumer<T> shape) {
    return Problem.of(ifRefused, () -> OwnedObjects.merge(kube, blank, group.agentName(), shape));
  }

  private static void generateKey(Secret secret) {
    if (secret.getData().getOrDefault("key", "").isEmpty()) {
      byte[] key = new byte[32];
      new SecureRandom().nextBytes(key);
      secret.getData().put("key", Base64.getEncoder().encodeToString(key));
    }
  }

  private List<PolicyRule> rules(List<GroupPod> pods) {
    List<String> secrets = new ArrayList<>(List.of(group.agentName()));
    group
        .storeSecret()
        .ifPresent(
            connection ->
                secrets.addAll(List.of(connection, UserStatus.secretOf(group.userName()))));
    List<PolicyRule> rules = new ArrayList<>();
    rules.add(rule("elected.dev", "electedgroups", List.of(group.name()), "get", "list", "watch"));
    rules.add(rule("", "secrets", secrets, "get", "list", "watch"));
    rules.add(rule("", "pods", List.of(), "list", "watch"));
    if (pods.stream().anyMatch(GroupPod::controller)) {
      rules.add(rule("", "pods", pods.stream().map(GroupPod::name).sorted().toList(), "delete"));
    }
    if (group.spec().store() == null) {
      List<String> lease = List.of(group.leaseName(), group.renewalName());
      rules.add(rule("coordination.k8s.io", "leases", lease, "get", "watch", "create", "update"));
    }
    return rules;
  }

  private static PolicyRule rule(
      String apiGroup, String resource, List<String> names, String... verbs) {
    return new PolicyRuleBuilder()
        .withApiGroups(apiGroup)
        .withResources(resource)
        .withResourceNames(names)
        .withVerbs(verbs)
        .build();
  }

  /** Returns the accounts that it binds. */
  private List<String> bind(RoleBinding binding, List<GroupPod> pods) {
    List<String> accounts =
        accounts(pods, binding.getSubjects().stream().map(Subject::getName).toList());
    binding.setRoleRef(new RoleRef("rbac.authorization.k8s.io", "Role", group.agentName()));
    binding.setSubjects(
        accounts.stream()
            .map(account -> new Subject(null, "ServiceAccount", account, group.namespace()))
            .toList());
    return accounts;
  }

  /**
   * With no pods the last accounts stay, so that new pods can elect with the operator down. The
   * shared one is never added. Where it is bound already, taking it away would end a leader's term.
   */
  public static List<String> accounts(List<GroupPod> pods, List<String> bound) {
    return pods.isEmpty()
        ? bound.stream().filter(account -> !account.equals(SHARED)).toList()
        : pods.stream()
            .map(GroupPod::serviceAccount)
            .filter(account -> !account.equals(SHARED) || bound.contains(SHARED))
            .distinct()
            .sorted()
            .toList();
  }
}
