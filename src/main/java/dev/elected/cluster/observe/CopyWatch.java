package dev.elected.cluster.observe;

import dev.elected.cluster.model.ClusterRecord;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.cluster.model.Inventory;
import dev.elected.cluster.model.PodStates;
import dev.elected.quorum.Observation;
import dev.elected.quorum.Quorum;
import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.MemberRange;
import dev.elected.quorum.member.ObservedMember;
import dev.elected.quorum.progress.CopyLimit;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jboss.logging.Logger;

/**
 * Finds out whether members that do not serve are receiving the data, which takes as long as it
 * takes.
 */
final class CopyWatch {
  private static final Logger LOG = Logger.getLogger(CopyWatch.class);

  /** Sooner than this, a member that does not serve is merely starting. */
  private static final Duration LONG_START = Duration.ofSeconds(10);

  private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(5);

  private static final long MORE_THAN_HEARTBEATS = 64 << 10;

  private Map<String, Long> receivedByProcess = Map.of();
  private final CopyLimit copies = new CopyLimit();
  private Instant lookAt = Instant.MIN;

  /** Tells the copy that is under way from any other, if one was seen just now. */
  Optional<String> copy(ClusterSnapshot snapshot, Observation seen, MemberSource members) {
    if (seen.expected().stream().allMatch(ObservedMember::serves)) {
      copies.reset();
    }
    MemberRange wanted = ClusterRecord.membersOf(snapshot.spec());
    List<MemberId> loading =
        seen
            .membersWhere(
                state -> state.mayStart() && (wanted.includes(state.id()) || state.standsIn()))
            .stream()
            .filter(member -> member.loading() && member.downFor().compareTo(LONG_START) > 0)
            .filter(member -> !snapshot.nodeIsLost(member))
            .map(ObservedMember::id)
            .toList();
    Optional<Quorum> quorum = Quorum.in(seen);
    if (loading.isEmpty() || quorum.isEmpty() || snapshot.now().isBefore(lookAt)) {
      return Optional.empty();
    }
    lookAt = snapshot.now().plus(BETWEEN_LOOKS);
    return sentByLeader(seen, quorum.get(), members)
        .or(() -> received(snapshot.inventory(), loading, members))
        .filter(copies::admits);
  }

  private static Optional<String> sentByLeader(
      Observation seen, Quorum quorum, MemberSource members) {
    long serving =
        seen.members().values().stream()
            .filter(member -> member.serves() || member.podReady())
            .count();
    try {
      return members
          .client(quorum.leader())
          .copyInFlight((int) serving - 1 + quorum.membership().foreignPeers().size());
    } catch (IOException e) {
      LOG.debugf(e, "the leader did not tell of its copies");
      return Optional.empty();
    }
  }

  private Optional<String> received(
      Inventory inventory, List<MemberId> loading, MemberSource members) {
    Map<String, Long> before = receivedByProcess;
    receivedByProcess = new TreeMap<>();
    for (MemberId id : loading) {
      Pod pod = inventory.pod(id).orElseThrow();
      try {
        if (pod.getStatus().getPodIP() != null) {
          receivedByProcess.put(PodStates.process(pod), members.client(id).bytesReceived());
        }
      } catch (IOException e) {
        LOG.debugf(e, "a member did not tell how far it is");
      }
    }
    return receivedByProcess.entrySet().stream()
        .filter(
            now ->
                now.getValue() - MORE_THAN_HEARTBEATS
                    > before.getOrDefault(now.getKey(), Long.MAX_VALUE))
        .map(Map.Entry::getKey)
        .findFirst();
  }
}
