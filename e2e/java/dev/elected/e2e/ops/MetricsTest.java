package dev.elected.e2e.ops;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.EndToEnd;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.Operator;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Status;
import dev.elected.e2e.user.User;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@EndToEnd
class MetricsTest {
  @Test
  void followAClusterAndGoWithIt(Scene scene, @TempDir Path directory) throws IOException {
    Operator.awaitLeader();
    Cluster cluster = scene.start(Engine.ETCD, "replicas: 2");
    String ours = "{namespace='%s', name='etcd'}".formatted(scene.namespace());
    try (var prometheus = new Prometheus(directory, scene.namespace())) {
      prometheus.await("sort(elected_operator_leader)", "0", "1");
      prometheus.await("elected_has_leader" + ours, "1");
      prometheus.await("elected_quorum_margin" + ours, "0");
      prometheus.await("elected_member_lag_entries" + ours, "0", "0");
      prometheus.await("etcd_server_has_leader" + ours, "1", "1");
      prometheus.await("sum(elected_step_duration_seconds_sum" + ours + ") > bool 0", "1");
      int changes =
          Integer.parseInt(prometheus.values("elected_leader_changes_total" + ours).get(0));

      long term = cluster.status().term();
      cluster.ask("switchover").accepted();
      Status after = cluster.awaitLeaderAfter(term);
      prometheus.await("elected_term" + ours, "" + after.term());
      prometheus.await("elected_leader_changes_total" + ours, "" + (changes + 1));
      prometheus.await(
          "elected_member_leader" + ours.replace("}", ", member='" + after.leaderPod() + "'}"),
          "1");

      User.apply(scene, "app", cluster, "");
      cluster.edit("version: 3.1.0");
      String app = ours.replace("'etcd'", "'app'");
      prometheus.await("ALERTS" + app.replace("}", ", alertname='ElectedStalled'}"), "1");
      assertThat(prometheus.values("elected_has_leader" + app)).isEmpty();
      prometheus.await("ALERTS" + ours.replace("}", ", alertname='ElectedStalled'}"), "1");

      cluster.resource().delete();
      prometheus.await(ours.replace("}", ", __name__=~'elected_.+'}"));
      prometheus.await("sort(elected_operator_leader)", "0", "1");
    }
  }
}
