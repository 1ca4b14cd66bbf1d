package dev.elected.e2e.progress;

import static org.assertj.core.api.Assertions.assertThat;

import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.Command;
import dev.elected.e2e.support.EndToEnd;
import dev.elected.e2e.support.Engine;
import dev.elected.e2e.support.EtcdApi;
import dev.elected.e2e.support.Pods;
import dev.elected.e2e.support.Sandbox;
import dev.elected.e2e.support.Scene;
import dev.elected.e2e.support.Status;
import dev.elected.e2e.support.Wait;
import dev.elected.e2e.support.Writer;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** etcd members that lose some of their links to each other. */
@Tag("soak")
@EndToEnd
class PeerLinkTest {
  private static final int PEER = 2380;

  /** The leader's dials fail, and all its messages still get through on the peer's connections. */
  @Test
  void growsWhileTheLeaderTakesAHealthyPeerForInactive(Scene scene) {
    Cluster cluster = scene.start(Engine.ETCD, "");
    Writer writer = scene.writeTo(cluster);
    int leader = cluster.status().leaderId();
    Pod leading = cluster.pod(leader);
    Map<String, String> lives = cluster.lives();

    Sandbox.cut(leading, cluster.pod(leader % 3 + 1), PEER)
        .during(
            () -> {
              var api = new EtcdApi(leading);
              Wait.until("the leader to mark its peer inactive", api::missesAPeer);
              assertThat(
                      api.call(
                              "cluster/member/add",
                              "{peerURLs: ['http://nobody:2380'], isLearner: true}")
                          .toString())
                  .contains("unhealthy cluster");

              cluster.scale(4);

              assertThat(cluster.awaitReady().leaderId()).isEqualTo(leader);
            });
    assertThat(cluster.lives()).containsAllEntriesOf(lives);
    writer.verify();

    Pod follower = cluster.pod(leader % 3 + 1);
    scene.own(Sandbox.cut(leading, follower, PEER));
    scene.own(Sandbox.cut(follower, leading, PEER));
    Status parted =
        cluster.await(
            "to miss the follower",
            status -> status.condition("Progressing").message().contains("does not follow"));
    assertThat(parted.is("Available")).isTrue();
    assertThat(parted.at("/state").asText()).isEqualTo("MemberNotFollowing");
  }

  @Test
  void restartsOneFollowerWhenEveryVoterTakesAPeerForInactive(Scene scene) {
    Cluster cluster = scene.start(Engine.ETCD, "");
    Writer writer = scene.writeTo(cluster);
    Status before = cluster.status();
    Map<String, String> lives = cluster.lives();
    for (int id = 1; id <= 3; id++) {
      scene.own(Sandbox.cut(cluster.pod(id), cluster.pod(id % 3 + 1), PEER));
      Wait.until("a member to mark its peer inactive", new EtcdApi(cluster.pod(id))::missesAPeer);
    }

    cluster.scale(4);

    assertThat(cluster.awaitReady().term()).isEqualTo(before.term());
    lives.entrySet().removeAll(cluster.lives().entrySet());
    assertThat(lives).hasSize(1).doesNotContainKey(before.leaderPod());
    writer.verify();
  }

  @Test
  void namesALeaderThatItDoesNotRunAndAdvisesNoRecovery(Scene scene) {
    Cluster cluster = scene.start(Engine.ETCD, "replicas: 1");
    var api = new EtcdApi(cluster.pod(1));
    String ours = "http://" + cluster.podName(1) + "." + scene.namespace() + ".svc:2380";
    String theirs = "http://stranger." + scene.namespace() + ".svc:2380";
    scene.apply(
        """
        apiVersion: v1
        kind: Service
        metadata: {name: stranger}
        spec: {selector: {app: stranger}, ports: [{port: 2380}]}
        """);
    cluster.edit("networkPolicy: {enabled: false}");
    cluster.awaitReady();
    String id =
        api.call("cluster/member/add", "{peerURLs: ['" + theirs + "'], isLearner: true}")
            .at("/member/ID")
            .asText();
    scene.apply(
        """
        apiVersion: v1
        kind: Pod
        metadata: {name: stranger, labels: {app: stranger}}
        spec:
          securityContext: {runAsNonRoot: true, runAsUser: 1000, seccompProfile: {type: RuntimeDefault}}
          enableServiceLinks: false
          volumes: [{name: data, emptyDir: {}}]
          containers:
          - name: etcd
            image: gcr.io/etcd-development/etcd:v3.5.16
            securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
            volumeMounts: [{name: data, mountPath: /data}]
            command: [/usr/local/bin/etcd, --name=stranger, --data-dir=/data/etcd, --initial-cluster-state=existing,
              "--listen-peer-urls=http://0.0.0.0:2380", "--initial-advertise-peer-urls=THEIRS", "--initial-cluster=ours=OURS,stranger=THEIRS"]
        """
            .replace("THEIRS", theirs)
            .replace("OURS", ours));
    String endpoint = "--endpoints=" + Pods.address(cluster.pod(1)) + ":2379";
    String hex = Long.toHexString(Long.parseUnsignedLong(id));
    Wait.until(
        "the stranger to vote",
        () -> Command.run("etcdctl", endpoint, "member", "promote", hex).exitCode() == 0);
    Command.run("etcdctl", endpoint, "move-leader", hex).succeeded();

    Status status = cluster.await("to be Degraded", now -> now.is("Degraded"));

    assertThat(status.condition("Degraded").reason()).isEqualTo("ForeignLeader");
    assertThat(status.words()).contains(theirs).doesNotContain("recover", "No quorum serves");
  }
}
