package dev.elected.agent;

import dev.elected.candidacy.GroupPod;
import dev.elected.election.Campaign;
import dev.elected.election.PromiseRound;
import dev.elected.support.Repeating;
import dev.elected.support.Threads;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A Failsafe leader's rounds of promises. They run whether or not the store is well, so that the
 * path is warm when it is needed.
 */
final class Failsafe {
  private Failsafe() {}

  static Repeating keep(Campaign campaign, GroupView view, PeerClient peers) {
    return Repeating.start(
        "failsafe",
        Duration.ZERO,
        () -> {
          Thread.sleep(view.group().lease().renewalPeriod().toMillis());
          campaign.round().ifPresent(round -> ask(round, campaign, view, peers));
        });
  }

  private static void ask(PromiseRound round, Campaign campaign, GroupView view, PeerClient peers) {
    List<GroupPod> reachable =
        view.pods().stream()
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
