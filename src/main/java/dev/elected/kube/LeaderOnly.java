package dev.elected.kube;

import dev.elected.election.Campaign;
import dev.elected.election.Leadership;
import dev.elected.election.LostLeadershipException;
import dev.elected.support.Repeating;
import io.fabric8.kubernetes.client.KubernetesClient;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;

/** Runs a reconciler's pass only on the replica that leads, and gives it its one way to write. */
@Singleton
public final class LeaderOnly {
  private final Campaign campaign;
  private final KubernetesClient client;
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
  private Optional<Leadership> announced = Optional.empty();

  LeaderOnly(Campaign campaign, KubernetesClient client) {
    this.campaign = campaign;
    this.client = client;
    campaign.onWin(this::announce);
    // No event tells that a term has run out.
    Repeating.start("term", Duration.ofSeconds(1), this::announce);
  }

  /** Called when a term of this replica has begun or ended. */
  public void onTermChange(Runnable listener) {
    listeners.add(listener);
  }

  private synchronized void announce() {
    Optional<Leadership> current = campaign.leadership();
    if (!current.equals(announced)) {
      announced = current;
      listeners.forEach(Runnable::run);
    }
  }

  /** Empty unless this replica led throughout. */
  public <T> Optional<T> run(Owner owner, Function<ApiServer, T> pass) {
    try {
      return campaign.leadership().map(term -> pass.apply(new ApiServer(client, term, owner)));
    } catch (LostLeadershipException lost) {
      return Optional.empty();
    }
  }
}
