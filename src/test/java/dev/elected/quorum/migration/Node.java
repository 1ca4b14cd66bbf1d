package dev.elected.quorum.migration;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/** One member, old or new: its pod, its process and its disk. */
final class Node {
  /** As a server holds it. A fixed list has the version 0. */
  record Config(long version, Set<Integer> voters, Set<Integer> learners) {
    boolean holds(int id) {
      return voters.contains(id) || learners.contains(id);
    }

    boolean isMajority(Collection<Node> some) {
      return some.stream().filter(node -> voters.contains(node.id)).count() > voters.size() / 2;
    }
  }

  enum Pod {
    NONE,
    HELD,
    PRESENT,
    TERMINATING
  }

  final int id;
  final boolean old;
  Pod pod = Pod.NONE;
  int podUid;
  boolean running;
  long startedAt;

  /** It is dead, or slow to start, until then. */
  long downUntil;

  Node leader;
  int claimUid;
  boolean hasData;

  /** An etcd member's ID in etcd, which a later member of its number does not have. */
  int incarnation;

  long epoch;
  long logEpoch;
  List<Integer> log = new ArrayList<>();
  Config config = new Config(0, Set.of(), Set.of());

  /** The configuration that committed while it synced, which it does not take from that leader. */
  long missedVersion = -1;

  Node(int id, boolean old) {
    this.id = id;
    this.old = old;
  }

  boolean leads() {
    return this.equals(leader);
  }

  void stop() {
    running = false;
    leader = null;
  }

  void wipe() {
    hasData = false;
    epoch = 0;
    logEpoch = 0;
    log = new ArrayList<>();
    config = new Config(0, Set.of(), Set.of());
  }
}
