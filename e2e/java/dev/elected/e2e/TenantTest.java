package dev.elected.e2e;

import static dev.elected.e2e.support.Kube.API;
import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.e2e.group.Group;
import dev.elected.e2e.group.Workloads;
import dev.elected.e2e.support.EndToEnd;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.Operator;
import dev.elected.e2e.support.Pods;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Settings;
import dev.elected.e2e.support.Status;
import dev.elected.e2e.support.Wait;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;

/** One operator for many namespaces. */
@EndToEnd
class TenantTest {
  private static final int BULK = 600;

  @Test
  void bulkWorkGoesBeforeNoFailoverAndNoOtherNamespace(Scene scene) {
    Scene other = scene.another();
    Workloads.web(scene, "Deployment", "web", 2);
    Group group = Group.apply(scene, "web", "web", "");
    Status before = group.awaitMembers(2);
    Function<Integer, Group> bulk = index -> new Group(scene.namespace(), "bulk" + index, "none");
    String groups = "/apis/elected.dev/v1/namespaces/" + scene.namespace() + "/electedgroups";
    IntStream.rangeClosed(1, BULK)
        .forEach(index -> API.raw(groups, "POST", bulk.apply(index).manifest("")));

    Pods.delete(List.of(group.pod(before.leaderPod())));
    Group later = Group.apply(other, "later", "none", "");
    group.awaitLeaderAfter(before);
    later.await("its first pass", status -> status.at("/observedGeneration").asInt() == 1);

    assertThat(bulk.apply(BULK).resource().require().getFinalizers())
        .as("the last of the bulk still waits")
        .isEmpty();
  }

  @Test
  void theOperatorRenewsItsLeaseAtTheLevelOfLeaderElections() {
    Assumptions.assumeTrue(Settings.FIXED_NAMESPACE.isEmpty(), "it is installed for one namespace");
    String series =
        "apiserver_flowcontrol_dispatched_requests_total{flow_schema=\"%s.%s\",priority_level=\"leader-election\"}"
            .formatted(Operator.NAME, Settings.OPERATOR_NAMESPACE);
    Wait.until(
        "a renewal", () -> Kube.kubectl("get", "--raw", "/metrics").succeeded().contains(series));
  }
}
