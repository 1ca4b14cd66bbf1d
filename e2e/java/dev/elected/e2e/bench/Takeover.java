package dev.elected.e2e.bench;

import dev.elected.e2e.group.Group;
import dev.elected.e2e.support.Operator;
import dev.elected.e2e.support.Pods;
import dev.elected.e2e.support.Settings;
import dev.elected.e2e.support.Status;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** The leading replica freezes, and a group loses its leader before the standby takes over. */
final class Takeover {
  private Takeover() {}

  /** From the takeover, at which {@code meanwhile} begins too. */
  static double secondsToLeader(Group group, Runnable meanwhile) {
    Status before = group.status();
    Pod leading = Operator.awaitLeader();
    CompletableFuture<Long> elected =
        Bystanders.inStatus(group.resource(), now -> now.term() > before.term())
            .thenApply(unused -> System.currentTimeMillis());
    try (var unused = Pods.freeze(leading)) {
      Pods.delete(List.of(group.pod(before.leaderPod())));
      Operator.awaitTakeoverFrom(leading);
      meanwhile.run();
      return (elected.orTimeout(Settings.PATIENCE.toSeconds(), TimeUnit.SECONDS).join()
              - Operator.leadsSince().toEpochMilli())
          / 1e3;
    }
  }
}
