package dev.elected.plugin;

import dev.elected.plugin.kubectl.Kubectl;
import dev.elected.plugin.kubectl.OperatorLink;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that kubectl has on every command. They are handed on as they come. */
final class KubectlFlags {
  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAME",
      description = "The namespace; by default the context's.")
  @Nullable String namespace;

  @Option(names = "--context", paramLabel = "NAME", description = "The kubeconfig context.")
  @Nullable String context;

  @Option(names = "--kubeconfig", paramLabel = "FILE", description = "The kubeconfig file.")
  @Nullable String kubeconfig;

  @Option(names = "--cluster", paramLabel = "NAME", description = "The kubeconfig cluster.")
  @Nullable String cluster;

  @Option(names = "--user", paramLabel = "NAME", description = "The kubeconfig user.")
  @Nullable String user;

  @Option(names = "--as", paramLabel = "USER", description = "A user to impersonate.")
  @Nullable String as;

  @Option(names = "--as-group", paramLabel = "GROUP", description = "A group to impersonate.")
  List<String> asGroups = new ArrayList<>();

  @Option(
      names = "--request-timeout",
      paramLabel = "TIME",
      description = "The limit of each request to the API server.")
  @Nullable String requestTimeout;

  @Option(
      names = "--operator-namespace",
      paramLabel = "NAME",
      defaultValue = "${env:ELECTED_NAMESPACE}",
      description = "Where the operator runs, for those who may not list all pods.")
  @Nullable String operatorNamespace;

  Kubectl kubectl() {
    List<String> flags = new ArrayList<>();
    add(flags, "namespace", namespace);
    add(flags, "context", context);
    add(flags, "kubeconfig", kubeconfig);
    add(flags, "cluster", cluster);
    add(flags, "user", user);
    add(flags, "as", as);
    asGroups.forEach(group -> add(flags, "as-group", group));
    add(flags, "request-timeout", requestTimeout);
    return new Kubectl(flags);
  }

  OperatorLink operator() {
    return new OperatorLink(kubectl(), Optional.ofNullable(operatorNamespace));
  }

  private static void add(List<String> flags, String name, @Nullable String value) {
    if (value != null) {
      flags.add("--" + name + "=" + value);
    }
  }
}
