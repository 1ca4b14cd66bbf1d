package dev.elected.kube;

import dev.elected.api.Conditions;
import dev.elected.election.Campaign;
import dev.elected.election.LostLeadershipException;
import io.fabric8.kubernetes.client.KubernetesClient;
import jakarta.inject.Singleton;
import java.util.Optional;
import java.util.function.Function;
import org.jboss.logging.Logger;

/** Runs a reconciler's pass only on the replica that leads, and gives it its one way to write. */
@Singleton
public final class LeaderOnly {
  private static final Logger LOG = Logger.getLogger(LeaderOnly.class);

  private final Campaign campaign;
  private final KubernetesClient client;

  LeaderOnly(Campaign campaign, KubernetesClient client) {
    this.campaign = campaign;
    this.client = client;
  }

  public void onWin(Runnable listener) {
    campaign.onWin(listener);
  }

  /**
   * Empty unless this replica led throughout. Any other failure is logged, and left to the SDK's
   * retry.
   */
  public <T> Optional<T> run(Owner owner, Function<ApiServer, T> pass) {
    try {
      return campaign
          .leadership()
          .map(
              term ->
                  term.withLock(
                      owner.uid() + owner.labels(),
                      () -> pass.apply(new ApiServer(client, term, owner))));
    } catch (LostLeadershipException lost) {
      return Optional.empty();
    } catch (RuntimeException failure) {
      if (!KubeErrors.isExpected(failure)) {
        LOG.errorf(failure, "%s: a pass failed", owner);
      } else if (!KubeErrors.raced(failure)) {
        LOG.warnf("%s: %s", owner, Conditions.oneLine(KubeErrors.causeOf(failure)));
      }
      throw failure;
    }
  }
}
