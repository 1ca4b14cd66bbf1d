package dev.elected.cli;

import dev.elected.connect.JsonApi;
import dev.elected.election.Campaign;
import dev.elected.election.lease.LeaseStore;
import dev.elected.kube.OperatorConfig;
import dev.elected.kube.lite.ServiceAccount;
import dev.elected.support.Json;
import io.quarkus.runtime.ShutdownEvent;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.time.Duration;

/**
 * The one election among the operator's replicas, which every reconciler shares. The SDK's own has
 * no term to check before a write, and ends the process when it loses.
 */
@Singleton
final class OperatorLeadership {
  private static final Duration LEASE = Duration.ofSeconds(10);

  private final Campaign campaign;

  OperatorLeadership(OperatorConfig config) throws IOException {
    // On connections of its own, or a renewal would queue behind every watch's events, and a burst
    // of work would end the term.
    JsonApi api = ServiceAccount.ofThisPod().api();
    campaign =
        Campaign.start(
            new LeaseStore(api, config.namespace(), config.lease(), Json.object()),
            config.podName(),
            LEASE);
  }

  @Produces
  @Singleton
  Campaign campaign() {
    return campaign;
  }

  /** First of all, so that the standby takes over while this replica is still stopping. */
  void handOver(@Observes @Priority(0) ShutdownEvent unused) {
    campaign.close();
  }
}
