package dev.elected.e2e.security;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.Settings;
import java.util.List;

/** Looks for a credential wherever a person with no right to Secrets could read it. */
public final class Secrecy {
  private Secrecy() {}

  public static void verify(Cluster cluster, String credential) {
    String objects =
        cluster
            .kubectl("get", "ec,eu,pods,statefulsets,configmaps,events", "-o", "json")
            .succeeded();
    String logs = cluster.kubectl("logs", "--selector", Cluster.LABEL, "--tail=-1").succeeded();
    String operator =
        Kube.kubectl(
                "logs",
                "-n",
                Settings.OPERATOR_NAMESPACE,
                "--selector",
                "app.kubernetes.io/name=elected",
                "--tail=-1")
            .succeeded();
    assertThat(credential).hasSizeGreaterThan(8);
    assertThat(List.of(objects, logs, operator))
        .noneMatch(String::isEmpty)
        .noneMatch(text -> text.contains(credential));
  }
}
