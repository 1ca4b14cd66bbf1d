package dev.elected.agent;

import dev.elected.candidacy.GroupPod;
import dev.elected.support.Threads;
import dev.elected.connect.Repeating;
import dev.elected.election.Campaign;
import dev.elected.election.Round;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A Failsafe leader's rounds of promises. They run whether or not the store is well, so that the
 * path is warm when it is needed.
 */
final class Failsafe {
  private Failsafe() {}

  static Repeating keep(Campaign campaign, Surroundings surroundings, PeerClient peers) {
    return Repeating.start(
        "failsafe",
        Duration.ZERO,
        () -> {
          Thread.sleep(surroundings.group().lease().renewalPeriod().toMillis());
          campaign.round().ifPresent(round -> ask(round, campaign, surroundings, peers));
        });
  }

  private static void ask(
      Round round, Campaign campaign, Surroundings surroundings, PeerClient peers) {
    List<GroupPod> reachable =
        surroundings.pods().stream()
            .filter(pod -> round.voters().contains(pod.identity()) && pod.addressable())
            .toList();
    if (reachable.size() < round.voters().size()) {
      return;
    } else if (reachable.isEmpty()) {
      campaign.acknowledged(round);
    }
    var missing = new AtomicInteger(reachable.size());
    for (GroupPod voter : reachable) {
      Threads.CALLS.execute(
          () -> {
            if (peers.askPromise(voter, round).passed() && missing.decrementAndGet() == 0) {
              campaign.acknowledged(round);
            }
          });
    }
  }
}
