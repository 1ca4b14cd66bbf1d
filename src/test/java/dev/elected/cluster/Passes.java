package dev.elected.cluster;

import dev.elected.api.ClusterSpec;
import dev.elected.api.ClusterStatus;
import dev.elected.api.ElectedCluster;
import dev.elected.quorum.Ledger;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;

/**
 * One operator's life with one resource, for a simulation to drive: the real passes, and all that
 * they remember.
 */
public final class Passes {
  private final ClusterPass pass;

  public Passes(
      ElectedCluster resource,
      Kube kube,
      ObjectCache cache,
      MemberSource members,
      Time time,
      Executor background,
      Runnable prompt) {
    pass =
        new ClusterPass(
            Custody.of(
                kube,
                Names.of(resource),
                time,
                cache,
                members,
                new DataCheck(background, time, prompt)),
            new Installation("", "elected-system", "elected"));
  }

  /** Returns how soon the next is due. */
  public Duration run(ElectedCluster resource) throws InterruptedException {
    return pass.run(resource, List.of());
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
}
