package dev.elected.cluster;

import dev.elected.api.cluster.ClusterSpec;
import dev.elected.api.cluster.ClusterStatus;
import dev.elected.api.cluster.ElectedCluster;
import dev.elected.cluster.model.ClusterRecord;
import dev.elected.cluster.model.Specs;
import dev.elected.cluster.observe.DataCheck;
import dev.elected.cluster.observe.MemberSource;
import dev.elected.kube.Kube;
import dev.elected.kube.ObjectCache;
import dev.elected.kube.OperatorConfig;
import dev.elected.quorum.ledger.Ledger;
import dev.elected.quorum.member.MemberRange;
import dev.elected.support.Clocks;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;

/**
 * One operator's life with one resource, for a simulation to drive: the real passes, and all that
 * they remember.
 */
public final class Passes {
  private record Config(
      String namespace,
      String podName,
      String lease,
      String image,
      Optional<List<String>> imagePullSecrets,
      Optional<String> registry,
      Optional<String> clusterDomain,
      Optional<List<String>> namespaces,
      Optional<String> selector,
      Optional<List<String>> monitoringNamespaces)
      implements OperatorConfig {}

  private static final Config CONFIG =
      new Config(
          "elected-system",
          "",
          "",
          "elected",
          Optional.empty(),
          Optional.empty(),
          Optional.empty(),
          Optional.empty(),
          Optional.empty(),
          Optional.empty());

  private final ClusterContext context;

  public Passes(
      Kube kube,
      ObjectCache cache,
      MemberSource members,
      Clocks clocks,
      Executor background,
      Runnable trigger) {
    context =
        ClusterContext.of(
            kube,
            clocks,
            cache,
            members,
            new DataCheck(background, clocks, trigger),
            "",
            users -> {});
  }

  /** Returns how soon the next is due. */
  public Duration run(ElectedCluster resource) throws InterruptedException {
    return new ClusterPass(context, CONFIG, resource).run(List.of());
  }

  public static ClusterSpec spec(String fields) {
    return Specs.spec(fields);
  }

  public static Optional<Ledger> ledgerIn(ClusterStatus status) {
    return ClusterRecord.in(status).map(ClusterRecord::ledger);
  }

  public static int revisionsIn(ClusterStatus status) {
    return ClusterRecord.in(status).map(record -> record.revisions().size()).orElse(0);
  }

  public static MemberRange acceptedMembersIn(ClusterStatus status) {
    return ClusterRecord.membersOf(
        ClusterRecord.in(status).flatMap(ClusterRecord::acceptedSpec).orElseThrow());
  }
}
