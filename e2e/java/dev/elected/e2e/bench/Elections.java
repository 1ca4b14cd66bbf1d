package dev.elected.e2e.bench;

import dev.elected.e2e.support.Cluster;
import dev.elected.e2e.support.Kube;
import dev.elected.e2e.support.Pods;
import dev.elected.e2e.support.Settings;
import dev.elected.e2e.support.Status;
import dev.elected.engine.ClusterAddresses;
import dev.elected.engine.MemberAccess;
import dev.elected.engine.MemberClient;
import dev.elected.engine.RootLogin;
import dev.elected.engine.all.Engines;
import dev.elected.quorum.ledger.PeerRoute;
import dev.elected.quorum.member.Role;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;

/** Times an election from the members' own answers to the status that shows it. */
final class Elections {
  private Elections() {}

  /** The old leader is frozen, which is the worst case: the operator hears nothing from it. */
  static double secondsToStatus(Cluster cluster) {
    Status before = cluster.awaitRecovery();
    List<MemberClient> others =
        IntStream.rangeClosed(1, 3)
            .filter(id -> id != before.leaderId())
            .mapToObj(id -> connect(cluster, id))
            .toList();
    CompletableFuture<Long> published =
        cluster
            .resource()
            .informOnCondition(found -> new Status(Kube.json(found.get(0))).term() > before.term())
            .thenApply(found -> System.nanoTime());
    try (var unused = Pods.freeze(cluster.pod(before.leaderId()))) {
      Awaitility.await()
          .pollInSameThread()
          .pollInterval(Duration.ofMillis(10))
          .atMost(Settings.PATIENCE)
          .until(() -> others.stream().anyMatch(Elections::leads));
      long elected = System.nanoTime();
      return Math.max(
              0,
              published.orTimeout(Settings.PATIENCE.toSeconds(), TimeUnit.SECONDS).join() - elected)
          / 1e9;
    } finally {
      others.forEach(MemberClient::close);
    }
  }

  static MemberClient connect(Cluster cluster, int id) {
    return Engines.named(cluster.engine().name())
        .connect(
            new ClusterAddresses(cluster.namespace(), cluster.name(), ""),
            Pods.address(cluster.pod(id)),
            new MemberAccess(
                "",
                RootLogin.NONE,
                Map.of(),
                "",
                PeerRoute.PLAIN,
                Map.of(),
                new AtomicReference<>("")));
  }

  private static boolean leads(MemberClient member) {
    try {
      return member.observe().role() == Role.LEADER;
    } catch (IOException silent) {
      return false;
    }
  }
}
