package dev.elected.cluster.observe;

import dev.elected.api.ConditionType;
import dev.elected.cluster.model.ClusterSnapshot;
import dev.elected.cluster.model.PodStates;
import dev.elected.cluster.resources.ClaimSizes;
import dev.elected.quorum.DataSize;
import dev.elected.quorum.Observation;
import dev.elected.quorum.Quorum;
import dev.elected.quorum.ledger.MemberState;
import dev.elected.quorum.member.ObservedMember;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;
import org.jboss.logging.Logger;

/** Measures the data, and a copy of it, while a move or a smaller size calls for that. */
final class DataGauge {
  private static final Logger LOG = Logger.getLogger(DataGauge.class);

  /** Each new figure is a write to status. */
  private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(2);

  private Optional<DataSize> last = Optional.empty();
  private Optional<ObservedMember> lastJoiner = Optional.empty();
  private Instant lookAt = Instant.MIN;

  Optional<DataSize> measure(ClusterSnapshot snapshot, Observation seen, MemberSource members) {
    Optional<ObservedMember> joiner = seen.membersWhere(MemberState::joins).stream().findFirst();
    boolean settled =
        snapshot.status().is(ConditionType.READY)
            && snapshot.status().observedGeneration() == snapshot.generation();
    boolean needed =
        joiner.isPresent()
            || (!settled && new ClaimSizes(snapshot, snapshot.spec().storage()).anyIsLarger());
    if (!needed
        || !joiner.map(ObservedMember::podUid).equals(lastJoiner.map(ObservedMember::podUid))) {
      last = Optional.empty();
      lookAt = Instant.MIN;
    }
    lastJoiner = joiner;
    Optional<Quorum> quorum = Quorum.in(seen);
    if (needed && quorum.isPresent() && !snapshot.now().isBefore(lookAt)) {
      lookAt = snapshot.now().plus(BETWEEN_LOOKS);
      try {
        long total = members.client(quorum.get().leader()).dataBytes();
        last =
            Optional.of(
                new DataSize(total, last.map(DataSize::received).orElse(OptionalLong.empty())));
        if (joiner.filter(one -> one.loading() && hasAddress(snapshot, one)).isPresent()) {
          long copied = Math.min(total, members.client(joiner.get().id()).bytesCopied());
          last =
              Optional.of(
                  new DataSize(total, copied > 0 ? OptionalLong.of(copied) : OptionalLong.empty()));
        }
      } catch (IOException e) {
        LOG.debugf(e, "a member did not tell how much data it has");
      }
    }
    return last.filter(size -> size.total() > 0);
  }

  private static boolean hasAddress(ClusterSnapshot snapshot, ObservedMember member) {
    return snapshot
        .inventory()
        .pod(member.id())
        .flatMap(pod -> PodStates.address(pod, snapshot.engine()))
        .isPresent();
  }
}
