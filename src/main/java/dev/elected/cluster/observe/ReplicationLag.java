package dev.elected.cluster.observe;

import dev.elected.quorum.member.MemberId;
import dev.elected.quorum.member.MemberStatus;
import dev.elected.quorum.member.Role;
import jakarta.inject.Singleton;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * How far each member was behind its leader when last asked. Every write changes it, so status
 * lacks it.
 */
@Singleton
public final class ReplicationLag {
  private final Map<String, Supplier<Map<MemberId, MemberStatus>>> clusters =
      new ConcurrentHashMap<>();

  /** In log entries, by member ID. Empty on a standby replica, and without a leader. */
  public Map<Integer, Long> of(String namespace, String name) {
    return behindLeader(clusters.getOrDefault(namespace + "/" + name, Map::of).get());
  }

  static Map<Integer, Long> behindLeader(Map<MemberId, MemberStatus> statuses) {
    Map<Integer, Long> lags = new TreeMap<>();
    Optional<MemberStatus> leader =
        statuses.values().stream()
            .filter(status -> status.role() == Role.LEADER)
            .max(Comparator.comparingLong(status -> status.term().orElse(0)));
    statuses.forEach(
        (id, status) -> {
          if (leader.isPresent() && status.role() != Role.UNKNOWN) {
            long head = leader.get().position().orElse(0);
            lags.put(id.value(), Math.max(0, head - status.position().orElse(head)));
          }
        });
    return lags;
  }

  public void follow(String namespace, String name, Supplier<Map<MemberId, MemberStatus>> latest) {
    clusters.put(namespace + "/" + name, latest);
  }

  public void forget(String namespace, String name) {
    clusters.remove(namespace + "/" + name);
  }
}
